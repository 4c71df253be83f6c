import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { freshDevice } from '../../primitives/test/support/gpu.js';
import { assertEqual, u32 } from '../../src/index.js';
import { scriptedClock, timerTurns } from '../support/clock.js';
import { lazyLibrary } from '../support/library.js';
import { INCREMENT, measured, testSession } from '../support/rows.js';

let otherDevice;
beforeAll(async () => void (otherDevice = await freshDevice()));

const inStream = (state, code) => {
  const counter = state.buffer(4);
  return {
    work: () => state.stream.dispatch(state.kernel(code), [counter], 1),
    reset: () => state.stream.fill(counter, 0),
    value: async () => (await state.read(counter, Uint32Array))[0],
  };
};

const inLibrary = (device, code, end) => {
  const library = lazyLibrary(device, code);
  return { ...library, work: () => (library.increment(), end(library)) };
};

// `timedIn` are the stream modes in which the timer covers the work.
const PLACES = {
  stream: { timedIn: ['queued', 'packed', 'sync'], make: inStream },
  submitted: { timedIn: ['sync'], make: ({ device }, code) => inLibrary(device, code, ({ flush }) => flush()) },
  unsubmitted: { timedIn: [], make: ({ device }, code) => inLibrary(device, code, () => {}) },
  otherDevice: { timedIn: [], make: (_, code) => inLibrary(otherDevice, code, ({ flush }) => flush()) },
  otherDeviceAwaited: {
    timedIn: ['sync'],
    make: (_, code) => inLibrary(otherDevice, code, ({ flush, wait }) => (flush(), wait())),
  },
};

// A slip in the call puts its work outside the time, or spoils the figures.
const CALLS = {
  sound: (work) => work,
  afterAwaits: (work) => () => void (async () => (await timerTurns(1), work()))(),
  inTimer: (work) => () => void timerTurns(5).then(work),
  named: (work) => () => work,
  countsBytes: (work, state) => () => (state.addWrites(u32, 1), work()),
};

const CHECKS = {
  sound: (value) => async () => assertEqual(await value(), 1),
  byTruth: (value) => async () => (await value()) === 1,
  unknownOption: (value) => async () => assertEqual(await value(), 1, { rtol: 10 }),
  named: (value) => () => CHECKS.sound(value),
  comparesFunction: (value) => () => assertEqual(value, () => 1),
  comparesPromise: (value) => () => assertEqual(value(), 1),
  comparesNothing: (value) => async () => assertEqual([await value()].slice(1), () => 1),
  comparesNull: (value) => async () => assertEqual([(await value()) * 0], [null]),
  comparesRounded: (value) => async () => assertEqual(2n ** 60n + BigInt(await value()), 2 ** 60),
};

const TESTS = {
  sound: (state, check, reset) => state.test(check, { reset }),
  bareReset: (state, check, reset) => state.test(check, reset),
  emptyAfter: (state, check, reset) => (state.test(check, { reset }), state.test(() => {})),
  emptyBefore: (state, check, reset) => (state.test(() => true, { reset }), state.test(check)),
};

const KERNELS = {
  right: INCREMENT,
  wrong: INCREMENT.replace('counter++', 'counter += 2'),
  idle: INCREMENT.replace('counter++', 'counter += 0'),
};

/** Half of the time the first, so that rows with a single slip are common. */
const from = (names) => fc.oneof(fc.constant(names[0]), fc.constantFrom(...names));
const mixes = fc.record({
  ...Object.fromEntries(
    Object.entries({ kernel: KERNELS, place: PLACES, call: CALLS, check: CHECKS, test: TESTS }).map(([key, table]) => [
      key,
      from(Object.keys(table)),
    ]),
  ),
  stream: fc.constantFrom('queued', 'packed', 'sync'),
});

it('verifies a row exactly if its kernel is right, its check can fail and its time covers the work', async () => {
  await testSession();
  scriptedClock();
  const counts = { true: 0, false: 0 };
  const holds = async ({ kernel, place, call, check, test, stream }) => {
    const run = (state) => {
      const { work, reset, value } = PLACES[place].make(state, KERNELS[kernel]);
      state.setItems(1);
      TESTS[test](state, CHECKS[check](value), reset);
      return state.run(CALLS[call](work, state));
    };
    const verified = (await measured(run, { stream })).figures?.verified ?? false;
    const canFail = ['sound', 'byTruth'].includes(check);
    expect(verified).toBe(kernel === 'right' && canFail && call === 'sound' && PLACES[place].timedIn.includes(stream));
    counts[verified]++;
  };
  await fc.assert(fc.asyncProperty(mixes, holds), { seed: 14, numRuns: 250 });
  expect(Math.min(counts.true, counts.false)).toBeGreaterThan(20);
});
