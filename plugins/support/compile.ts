import type { State, Stream, StreamCallback } from 'primbench';
import { precompile } from 'primbench/primitives';

/** For a call that gives its stream to the library's algorithms, and does nothing else with it. */
export function compileAhead(_: State, call: StreamCallback): Promise<void> {
  return precompile((rehearsal) => call(rehearsal as Stream));
}
