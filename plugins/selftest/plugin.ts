// The cases of "primbench selftest", each as a row. A bare "run" does not find this file.
import { definePlugin, type State } from 'primbench';
import * as library from 'primbench/primitives';
import { type Case, caseOf } from './cases.js';
import { Host } from './draft.js';
import { Vectors } from './vectors.js';

/** How the library says that parameters or iterators ask too much of a device. */
const REFUSAL = /cannot run with|storage buffers|bindings/;

async function run(state: State, { algorithm, args, options, hasWorkspace, vectors, expect }: Case): Promise<void> {
  const copies = new Vectors(state, vectors);
  const given = Object.entries(options).map(([key, option]) => [key, option.on(copies.onDevice)]);
  const all = [
    ...args.map((each) => each.on(copies.onDevice)),
    { ...Object.fromEntries(given), ...(hasWorkspace && { workspace: new library.Workspace() }) },
  ];
  const call = (stream: unknown): void => void (library[algorithm] as (...args: unknown[]) => unknown)(stream, ...all);
  await library.precompile(call).catch((error: unknown) => {
    if (error instanceof RangeError && REFUSAL.test(error.message)) state.skip(error.message);
    throw error;
  });
  expect(new Host(copies.onHost));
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
