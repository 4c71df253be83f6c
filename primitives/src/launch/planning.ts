// A call is planned for the best kernels. Until those are compiled, it is planned again for stand-ins: small kernels
// that serve any start and many lengths, so that `precompile` can have them all ready.
import type { AlgorithmName, Signature } from '../iterators/signatures.js';
import type { Recorder } from './recorder.js';

/** A call as its user made it. */
export interface Invocation {
  readonly signature: Signature;
  readonly args: readonly unknown[];
  run(recorder: Recorder | undefined, ...args: readonly unknown[]): unknown;
}

export interface Planning {
  readonly invocation?: Invocation;
  readonly standsIn?: boolean;
  /** Whether only the kernels are wanted, so that the plan needs no memory. */
  readonly isProbe?: boolean;
  /** Whether a probe takes each range to start as far into a pack as it can, which may take one more tile. */
  readonly leadsMost?: boolean;
  /** Gets the `Call` that is recorded. */
  finished?(call: object): void;
}

/** How the present call is planned. Planning never waits, so there is one at a time. */
export let planning: Planning = {};

/** While the function of a `precompile` runs, `check` sees each call first. Only pages that precompile hold its code. */
export const rehearsing: { check?: (name: AlgorithmName, recorder: Recorder | undefined) => void } = {};

export function plan(how: Planning & { readonly invocation: Invocation }, recorder: Recorder | undefined): unknown {
  const outer = planning;
  planning = how;
  try {
    return how.invocation.run(recorder, ...how.invocation.args);
  } finally {
    planning = outer;
  }
}
