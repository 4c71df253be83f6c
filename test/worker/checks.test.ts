import { readFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { assertEqual, u32 } from '../../src/index.js';
import { scriptedClock, timerTurns } from '../support/clock.js';
import { checked, counting, measured, testSession } from '../support/rows.js';

/** A right kernel with a reset, under the given check. */
const withCheck = (check, given = {}) =>
  measured(
    counting((state, tools) => {
      state.test(
        () => check(tools, state),
        (stream) => stream.fill(tools.counter, 0),
      );
      return state.run(tools.increment);
    }),
    given,
  );

it.each(['queued', 'sync'])('all resets, hooks and checks run in order in the %s mode', async (stream) => {
  const log = [];
  const logs = (word) => () => void log.push(word);
  const run = counting((state, { increment }) => {
    state.test(logs('check 1'), { reset: logs('reset 1') });
    state.runBeforeEveryIteration(logs('hook 1'));
    state.test(logs('check 2'), logs('reset 2'));
    state.runBeforeEveryIteration(logs('hook 2'));
    return state.run((given) => (log.push('call'), increment(given)));
  });
  expect((await measured(run, { stream })).resets).toBe(true);
  const round = ['reset 1', 'reset 2', 'hook 1', 'hook 2', 'call', 'check 1', 'check 2'];
  expect([log.slice(0, 7), log.slice(7, 10), log.slice(-7)]).toEqual([round, round.slice(2, 5), round]);
});

describe('a row fails if its check', () => {
  it.each([
    ['returns a function', ({ value }) => value, 'returned a function'],
    ['resolves to a function', async ({ value }) => value, 'returned a function'],
    ['is a generator', async function* () {}, 'returned a function'],
    ['returns its error', () => new Error('3 are wrong'), '3 are wrong'],
    ['compares a function', ({ value }) => assertEqual(value, () => 1), 'given a function'],
    ['declares bytes', (_, state) => state.addReads(u32, 1), /addReads\(\) was called in a callback/],
  ])('%s', async (_, check, reason) => {
    expect(await withCheck(check)).toMatchObject({ status: 'failed', reason: expect.stringMatching(reason) });
  });
});

it.each([
  ['a check that has been called', (state) => state.test(Promise.resolve()), 'given a promise in place of a function'],
  ['no check', (state) => state.test(), 'takes a function'],
  [
    'a reset that only names its work',
    (state, { increment }) =>
      state.test(
        () => {},
        () => increment,
      ),
    'return a function',
  ],
  [
    'a hook that only names its work',
    (state, { increment }) => state.runBeforeEveryIteration(() => increment),
    'return a function',
  ],
  ['bytes in a hook', (state) => state.runBeforeEveryIteration(() => state.addWrites(u32, 1)), 'would add up'],
])('a row fails with %s', async (_, slip, reason) => {
  const ending = await measured(counting((state, tools) => (slip(state, tools), state.run(tools.increment))));
  expect(ending).toMatchObject({ status: 'failed', cause: 'misuse', reason: expect.stringContaining(reason) });
});

it('bytes count once: not in the call, but after the run', async () => {
  const inCall = counting((state, { increment }) =>
    state.run((stream) => (state.addWrites(u32, 1), increment(stream))),
  );
  const after = counting(async (state, { increment }) => (await state.run(increment), state.addWrites(u32, 3)));
  expect((await measured(inCall)).reason).toMatch(/addWrites.*before state.run/);
  expect((await measured(after)).figures.bytes_written).toBe(12);
});

describe('the author is warned', () => {
  it('of nothing in a sound benchmark', async () => {
    expect(await measured(checked)).not.toHaveProperty('doubts');
  });

  it.each([
    ['empty arrays', async ({ counter }, state) => assertEqual(await state.read(counter, Uint32Array, 0), () => 7)],
    [
      'an array with itself',
      ({ counter }, state) => state.read(counter, Uint32Array).then((all) => assertEqual(all, all)),
    ],
  ])('of a check that compares only %s, and the row is unverified', async (_, check) => {
    expect(await withCheck(check)).toMatchObject({
      figures: { verified: false },
      doubts: [expect.stringContaining('no values')],
    });
  });

  it('not of an empty output beside its count', async () => {
    const ending = await withCheck(async ({ value }) => (assertEqual([], []), assertEqual(await value(), 1)));
    expect([ending.figures.verified, ending.doubts]).toEqual([true, undefined]);
  });

  it('of a check that never looks', async () => {
    expect((await withCheck(() => {})).doubts).toEqual([expect.stringContaining('neither read')]);
  });
});

describe('what a check leaves running', () => {
  it.each([
    ['a read', ({ value }) => value()],
    ['a timer', () => timerTurns(20)],
    ['a file', () => readFile(import.meta.filename)],
  ])('is waited for: %s', async (_, start) => {
    let [started, ended] = [0, 0];
    const ending = await withCheck((tools) => void (started++, start(tools).then(() => assertEqual(++ended, started))));
    expect([ending.figures.verified, ending.doubts, ended]).toEqual([true, undefined, 2]);
  });

  it.each([
    ['unverified if it has compared nothing', () => {}, false],
    ['verified if it has', () => assertEqual(1, 1), true],
  ])('for too long leaves the row %s', async (_, compare, verified) => {
    await testSession();
    const [timers, clock] = [[], scriptedClock()];
    const ending = await withCheck(() => (timers.push(setInterval(() => clock.advance(1000))), compare()));
    timers.forEach(clearInterval);
    expect(ending.figures.verified).toBe(verified);
    expect(ending.doubts).toEqual(verified ? undefined : [expect.stringContaining('still at work 10 s after')]);
  });
});

it('lets a read end that a failed row has left running', async () => {
  let mapping;
  const ending = await measured(
    counting(async (state, { counter, increment }) => {
      const staging = state.device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      for (let call = 0; call < 500; call++) increment(state.stream);
      state.stream.encoder.copyBufferToBuffer(counter, 0, staging, 0, 4);
      mapping = staging.mapAsync(GPUMapMode.READ).then(() => new Uint32Array(staging.getMappedRange())[0]);
      throw new Error('It slips.');
    }),
  );
  expect([ending.status, await mapping]).toEqual(['failed', 500]);
});
