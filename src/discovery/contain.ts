import { setImmediate as nextTurn } from 'node:timers/promises';

/** Runs a module's loading, and turns the ways in which that could end the whole process into a rejection. */
export async function contain<T>(work: () => Promise<T>): Promise<T> {
  const { exit } = process;
  let fail: (error: unknown) => void = () => {};
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const stuck = (): void => fail(new Error('It awaits something that never ends.'));
  process.exit = (code) => {
    throw new Error(`It called process.exit(${code ?? ''}) as it loaded.`);
  };
  process.on('beforeExit', stuck).on('unhandledRejection', fail);
  try {
    // Node reports a promise that was left rejected before the next turn.
    return await Promise.race([work().then((value) => nextTurn(value)), failure]);
  } finally {
    process.exit = exit;
    process.off('beforeExit', stuck).off('unhandledRejection', fail);
  }
}
