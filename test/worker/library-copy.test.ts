import { expect, test, vi } from 'vitest';
import { faultyDevice } from '../../primitives/test/support/faulty-device.js';
import { ErrorScopes } from '../../src/worker/guards/error-scopes.js';
import { OutOfMemory } from '../../src/worker/row/errors.js';

test("the runner learns that an app's own copy of the library ran out of memory", async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  vi.resetModules();
  const { DeviceVector, u32 } = await import('../../primitives/src/index.js');
  const { device, failNext } = await faultyDevice();
  const scopes = new ErrorScopes(device);
  scopes.open();
  failNext('createBuffer', 'out-of-memory');
  await expect(new DeviceVector(device, u32, 4).toArray()).rejects.toThrow('memory');
  expect(await scopes.close()).toBeInstanceOf(OutOfMemory);
});
