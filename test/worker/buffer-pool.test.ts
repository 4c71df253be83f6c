import { beforeAll, expect, it } from 'vitest';
import { assertEqual, MiB, u32 } from '../../src/index.js';
import { counting, settingsFor, testSession } from '../support/rows.js';

let session;
beforeAll(async () => void (session = await testSession()));

/** Measures a row that needs zeros in its buffer, and leaves ones. It gives the buffer. */
async function bufferOfRow(
  mebibytes,
  { reuseBuffers = true, maxMemory = 64 * MiB, fails = false, destroys = false } = {},
) {
  let buffer;
  const run = counting(async (state, { increment }) => {
    buffer = state.buffer(mebibytes * MiB);
    state.addReads(u32, 1);
    assertEqual(await state.read(buffer, Uint32Array, 4), () => 0);
    state.stream.fill(buffer, 1);
    if (fails) throw new Error('It slips.');
    await state.run(increment);
    if (!destroys) return;
    // With work in the stream, destroying waits for a submit.
    increment(state.stream);
    buffer.destroy();
  });
  const settings = { ...settingsFor(session, { maxMemory }), reuseBuffers };
  const { status } = await session.measure({ id: 'row', benchmark: { run } }, settings);
  expect(status).toBe(fails ? 'failed' : 'measured');
  return buffer;
}

it('gives a row the large buffer of an earlier one, cleared', async () => {
  const first = await bufferOfRow(4);
  expect(await bufferOfRow(5)).not.toBe(first);
  expect(await bufferOfRow(4)).toBe(first);
});

it.each([
  ['does not ask for it', { reuseBuffers: false }],
  ['fails', { fails: true }],
])('keeps no buffer beyond a row that %s', async (_, given) => {
  const [earlier, own] = [await bufferOfRow(6), await bufferOfRow(6, given)];
  expect([earlier, own]).not.toContain(await bufferOfRow(6));
});

it('passes on no buffer that its row has destroyed', async () => {
  expect(await bufferOfRow(8, { destroys: true })).not.toBe(await bufferOfRow(8));
});

it('frees a buffer that four rows have not wanted, and what passes a quarter of the memory', async () => {
  const first = await bufferOfRow(7);
  for (let row = 0; row < 4; row++) await bufferOfRow(1);
  expect(await bufferOfRow(7)).not.toBe(first);
  expect(await bufferOfRow(17)).not.toBe(await bufferOfRow(17));
});

it('skips no row for the memory that the pool holds', async () => {
  await bufferOfRow(15);
  expect((await bufferOfRow(60)).size).toBe(60 * MiB);
});
