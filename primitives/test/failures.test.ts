import { fill, precompile, sort, Workspace } from '@primbench/primitives';
import { afterEach, expect, test, vi } from 'vitest';
import { faultyDevice } from './support/faulty-device.js';

const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
afterEach(() => logged.mockClear());

test.each(['internal', 'out-of-memory'])('an %s error of a compile reaches the console and the read', async (kind) => {
  const { failNext, vector } = await faultyDevice();
  const items = vector(4);
  failNext('createComputePipeline', kind);
  fill(items.begin(), items.end(), 1);
  await vi.waitUntil(() => logged.mock.calls.length > 0, 200_000);
  expect(logged.mock.calls).toEqual([[expect.stringMatching(`fill kernel does not compile.*made-up ${kind}`)]]);
  await expect(items.at(0)).rejects.toThrow(`made-up ${kind}`);
  expect(() => fill(items.begin(), items.end(), 1)).toThrow(`made-up ${kind}`);
  await expect(precompile((stream) => fill(stream, items.begin(), items.end(), 1))).rejects.toThrow(kind);
});

test("an error without a message, as Deno's internal ones are, still fails the read", async () => {
  const { failNext, vector } = await faultyDevice();
  const items = vector(4);
  failNext('createComputePipeline', 'internal', '', {});
  fill(items.begin(), items.end(), 1);
  await expect(items.at(0)).rejects.toThrow('fill kernel does not compile. The driver failed');
});

test('a vector without memory fails its reads, its copies and its calls', async () => {
  const { failNext, vector } = await faultyDevice();
  failNext('createBuffer', 'out-of-memory');
  const [items, output] = [vector([2, 1]), vector(2)];
  const copy = vector(items);
  sort(items.begin(), items.end(), output.begin());
  const cause = 'Cannot allocate 16 bytes (u32 vector). The device ran out of memory';
  for (const each of [output, output, copy, items]) await expect(each.at(0)).rejects.toThrow(cause);
  expect(() => fill(items.begin(), items.end(), 1)).toThrow(cause);
  expect(logged.mock.calls).toEqual([[expect.stringContaining(cause)]]);
});

test('a workspace without memory fails the call, and asks again in the next', async () => {
  const { failNext, vector } = await faultyDevice();
  const [items, output] = [vector([2, 1]), vector(2)];
  // Without one, so few items would need no memory.
  const config = { ipt: 4 };
  for (const label of ['workspace', 'parameters', 'read-back']) {
    const workspace = new Workspace();
    failNext('createBuffer', 'out-of-memory', label);
    sort(items.begin(), items.end(), output.begin(), { workspace, config });
    await expect(output.at(0)).rejects.toThrow('ran out of memory');
    sort(items.begin(), items.end(), output.begin(), { workspace, config });
    expect(await output.toArray()).toEqual([1, 2]);
  }
  expect(logged).toHaveBeenCalledTimes(3);
});
