import { Interrupted } from '../../base/errors.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;
const GRACE_MS = 1700;

/**
 * Runs work with a signal that Ctrl-C and SIGTERM abort, with an `Interrupted` as the reason. Work that takes too
 * long to wind up, as when nobody reads its pipe, is ended by the signal itself.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  // npm and the terminal both pass a Ctrl-C on, so a second signal is no sign of impatience.
  const interrupt = (name: NodeJS.Signals): void => {
    controller.abort(new Interrupted());
    setTimeout(() => {
      process.removeAllListeners(name);
      // Windows has the others only as events of a console.
      process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : name);
    }, GRACE_MS).unref();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    if (!controller.signal.aborted) for (const name of SIGNALS) process.off(name, interrupt);
  }
}
