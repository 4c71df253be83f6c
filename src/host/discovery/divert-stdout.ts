import { AsyncLocalStorage } from 'node:async_hooks';

let diverted: AsyncLocalStorage<true> | undefined;

/** Runs plugins' code. What it prints goes to stderr, now or later from its timers; other output is untouched. */
export function divertStdout<T>(work: () => T): T {
  diverted ??= patchStdout();
  return diverted.run(true, work);
}

function patchStdout(): AsyncLocalStorage<true> {
  const context = new AsyncLocalStorage<true>();
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = ((...args: Parameters<typeof write>) =>
    context.getStore() ? stderr.write(...args) : write(...args)) as typeof write;
  return context;
}
