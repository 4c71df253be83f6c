import { refuseExtra } from '../support/argument-checks.js';
import { type Recorder, Rehearsal } from './recorder.js';

/**
 * Compiles, without blocking, the kernels of the algorithms that `calls` gives its stream to. They do not run.
 * Rejects on a mistake in their WGSL.
 */
export async function precompile(calls: (stream: Recorder) => unknown, ...extra: []): Promise<void> {
  refuseExtra('precompile(calls)', extra);
  const rehearsal = new Rehearsal();
  await calls(rehearsal);
  await Promise.all([...rehearsal.kernels].map((kernel) => kernel.compileAhead()));
}
