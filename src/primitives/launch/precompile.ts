import { type Recorder, Rehearsal } from './recorder.js';

/**
 * Compiles, without blocking, the kernels of the algorithms that `calls` gives its stream to. They do not run.
 * Rejects on a mistake in their WGSL.
 */
export async function precompile(calls: (stream: Recorder) => unknown): Promise<void> {
  const rehearsal = new Rehearsal();
  await calls(rehearsal);
  await Promise.all([...rehearsal.kernels].map((kernel) => kernel.compileAhead()));
}
