import * as library from 'primbench/primitives';
import type { Case } from './cases.js';
import type { Side } from './vectors.js';

/** How the library says that parameters or iterators ask too much of a device. */
export const isRefusal = (error: unknown): error is RangeError =>
  error instanceof RangeError && /cannot run with|storage buffers|bindings/.test(error.message);

/** Records the case's call into a stream. */
export function callOf({ algorithm, args, options, hasWorkspace }: Case, side: Side): (stream: unknown) => void {
  const given = Object.entries(options).map(([key, option]) => [key, option.on(side)]);
  const all = [
    ...args.map((each) => each.on(side)),
    { ...Object.fromEntries(given), ...(hasWorkspace && { workspace: new library.Workspace() }) },
  ];
  return (stream) => void (library[algorithm] as (...args: unknown[]) => unknown)(stream, ...all);
}
