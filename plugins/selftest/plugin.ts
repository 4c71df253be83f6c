// The cases of "primbench selftest", each as a row. A bare "run" does not find this file.
import { definePlugin, type State } from 'primbench';
import { precompile } from 'primbench/primitives';
import { callOf, isRefusal } from './call.js';
import { type Case, caseOf } from './cases.js';
import { Host } from './draft.js';
import { Vectors } from './vectors.js';

const { Deno } = globalThis as { Deno?: { build: { os: string } } };

async function run(state: State, each: Case): Promise<void> {
  if (Deno?.build.os === 'windows' && 'config' in each.options)
    state.skip("Deno's compiler on Windows can take minutes for other parameters than the library's own.");
  const copies = new Vectors(state, each.vectors);
  const call = callOf(each, copies.onDevice);
  await precompile(call).catch((error: unknown) => {
    if (isRefusal(error)) state.skip(error.message);
    throw error;
  });
  each.expect(new Host(copies.onHost));
  state.test(() => copies.compare(), { reset: () => copies.reset() });
  // A histogram uploads its edges through the queue.
  await state.run(call, { sync: true });
}

export default definePlugin({
  name: 'selftest',
  register(executor) {
    const seed = executor.option('seed', 1, 'Decides the cases.');
    for (const number of executor.option('cases', [0], 'The numbers of the cases.')) {
      const each = caseOf(seed, number);
      executor.queue({
        meta: () => ({ algo: each.algorithm, case: number, cfg: each.text }),
        run: (state) => run(state, each),
      });
    }
  },
});
