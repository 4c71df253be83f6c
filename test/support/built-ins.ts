import { Executor } from 'primbench';
import { testDevice } from '../../primitives/test/support/gpu.js';

const brief = { quick: true, batchWindowSize: 1, minGpuMsPerBatch: 0.001 };

/** Runs a plugin's matching rows in this process, as briefly as possible. */
export async function runPlugin(plugin, filters, settings = {}) {
  return new Executor(await testDevice(), { ...brief, filters, ...settings }).use(plugin).run();
}

/** Calls `work` with the State of a row, and passes on what it throws. */
export async function withState(work) {
  let outcome;
  const executor = new Executor(await testDevice(), brief);
  executor.queue({
    meta: () => ({ algo: 'test' }),
    async run(state) {
      outcome = work(state);
      await Promise.allSettled([outcome]);
      state.skip('Nothing is measured.');
    },
  });
  await executor.run();
  return outcome;
}
