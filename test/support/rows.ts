import { freshDevice } from '../../primitives/test/support/gpu.js';
import { assertEqual, KiB, u32 } from '../../src/index.js';
import { resolveSettings } from '../../src/plan/settings.js';
import { nodePlatform } from '../../src/platforms/node/platform.js';
import { Session } from '../../src/worker/session.js';

export const INCREMENT = `
  @group(0) @binding(0) var<storage, read_write> counter: u32;
  @compute @workgroup_size(1) fn main() { counter++; }`;
const BRIEF = { quick: true, size: KiB, batchWindowSize: 3, noiseTolerancePercent: 1000, maxCallsPerBatch: 4 };

export const open = (device, sensors = {}) =>
  Session.open(device, { ...nodePlatform(), findSensors: async () => sensors });

let shared;

/** One session for all tests of a file. */
export const testSession = () => (shared ??= freshDevice().then(open));

export const settingsFor = (session, given = {}) => resolveSettings({ ...BRIEF, ...given }, {}, session.machine);

/** The ending of a benchmark's `run`, measured briefly. */
export async function measured(run, given = {}, on = undefined) {
  const session = on ?? (await testSession());
  return session.measure({ id: 'row', benchmark: { run } }, settingsFor(session, given));
}

/** Gives a benchmark a counter on the device, and a call that adds one to it. */
export const counting = (body) => (state) => {
  const counter = state.buffer(4);
  const increment = (stream) => stream.dispatch(state.kernel(INCREMENT), [counter], 1);
  const value = async () => (await state.read(counter, Uint32Array))[0];
  state.setItems(1);
  return body(state, { counter, increment, value });
};

export const checked = counting(async (state, { counter, increment, value }) => {
  state.addReads(u32, 1);
  state.addWrites(u32, 2);
  state.test(async () => assertEqual(await value(), 8), {
    reset: (stream) => stream.write(counter, Uint32Array.of(7)),
  });
  await state.run(increment);
});
