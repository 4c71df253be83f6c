import type { StreamCallback } from '../../api/state.js';
import { Misuse } from '../row/errors.js';
import type { DeviceWatch } from './device-watch.js';
import { behindTheStream } from './escapes.js';

/** What `() => work` gives where `() => work()` was meant, or a generator: code that has not run. */
export function isUncalled(value: unknown): boolean {
  return typeof value === 'function' || /Generator]$/.test(Object.prototype.toString.call(value));
}

/** Runs a callback that may only record. Says whether it did GPU work. */
export function record({ guard, stream }: DeviceWatch, callback: StreamCallback): boolean {
  let result: unknown;
  let hasWorked: boolean;
  guard.openWindow();
  try {
    result = callback(stream.forRows);
  } finally {
    hasWorked = guard.closeWindow();
  }
  const promise = result as Partial<PromiseLike<unknown>> | undefined;
  if (typeof promise?.then === 'function') {
    // The row fails here, and what becomes of the promise no longer matters.
    promise.then(undefined, () => {});
    guard.scope.end(behindTheStream('returned a promise'));
  }
  guard.demandAllDone();
  return hasWorked || refuseUncalled(result);
}

/** Runs a callback that may submit and wait. Says whether it did GPU work. */
export async function runToEnd({ guard, stream }: DeviceWatch, callback: StreamCallback): Promise<boolean> {
  let result: unknown;
  let hasWorked: boolean;
  guard.openWindow();
  try {
    result = await callback(stream.forRows);
  } finally {
    hasWorked = guard.closeWindow();
  }
  return hasWorked || refuseUncalled(result);
}

function refuseUncalled(result: unknown): false {
  if (!isUncalled(result)) return false;
  throw new Misuse('A callback did nothing but return a function. Call it: (stream) => work(stream).');
}
