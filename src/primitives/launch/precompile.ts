import type { Recorder } from './call.js';
import type { Kernel } from './kernels.js';

/** Stands in for a stream, and collects the kernels of the calls that it is given to. */
export class Rehearsal implements Recorder {
  readonly kernels = new Set<Kernel>();

  get encoder(): GPUCommandEncoder {
    throw new TypeError('The stream of precompile() records nothing. Give it only to algorithms.');
  }
}

/**
 * Compiles, without blocking, the kernels of the algorithms that `calls` gives its stream to. They do not run.
 * Rejects on a mistake in their WGSL.
 */
export async function precompile(calls: (stream: Recorder) => unknown): Promise<void> {
  const rehearsal = new Rehearsal();
  await calls(rehearsal);
  await Promise.all([...rehearsal.kernels].map((kernel) => kernel.compileAhead()));
}
