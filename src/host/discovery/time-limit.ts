import { Script } from 'node:vm';
import type { TimeLimit } from '../../plan/selection.js';

const KEY = 'primbench.limited';
const call = new Script(`globalThis[Symbol.for('${KEY}')]()`);

/** Only a script can be stopped in the middle of a loop or of a regular expression, so the work is called from one. */
export const timeLimit: TimeLimit = <T>(secs: number, work: () => T, tooLong: () => Error): T => {
  Reflect.set(globalThis, Symbol.for(KEY), work);
  try {
    return call.runInThisContext({ timeout: Math.ceil(secs * 1000), displayErrors: false }) as T;
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? tooLong() : error;
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(KEY));
  }
};
