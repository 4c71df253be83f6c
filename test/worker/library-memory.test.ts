import { expect, test, vi } from 'vitest';
import { faultyDevice } from '../../primitives/test/support/faulty-device.js';
import { ErrorScopes } from '../../src/worker/guards/error-scopes.js';
import { OutOfMemory } from '../../src/worker/row/errors.js';

vi.spyOn(console, 'error').mockImplementation(() => {});

test('the runner learns of a lack of memory that the library has caught', async () => {
  const { device, failNext, vector } = await faultyDevice();
  const errors = new ErrorScopes(device);
  errors.open();
  failNext('createBuffer', 'out-of-memory');
  vector([1]);
  expect(await errors.take()).toBeInstanceOf(OutOfMemory);
  expect(await errors.close()).toBeUndefined();
});
