import { refuseExtra } from '../support/argument-checks.js';
import { BEST_KERNELS_ONLY } from '../support/best-kernels.js';
import { Rehearsal } from './call.js';
import { keepStandIn, type Kernel } from './kernels.js';
import { planning } from './planning.js';
import { standInsFor } from './probes.js';
import type { Recorder } from './recorder.js';

/**
 * Compiles, without blocking, the kernels of the algorithms that `calls` gives its stream to. They do not run.
 * Afterwards those calls never wait for a compiler, at any length up to the rehearsed one and from any start.
 * Rejects on a mistake in their WGSL.
 */
export async function precompile(calls: (stream: Recorder) => unknown, ...extra: []): Promise<void> {
  refuseExtra('precompile(calls)', extra);
  const kernels = new Set<Kernel>();
  const rehearsal = new Rehearsal((call) => {
    for (const kernel of call.kernels) kernels.add(kernel);
    call.release();
    if (!planning.invocation || BEST_KERNELS_ONLY in call.device) return;
    for (const kernel of standInsFor(planning.invocation)) kernels.add(keepStandIn(kernel));
  });
  await calls(rehearsal);
  await Promise.all([...kernels].map((kernel) => kernel.compileAhead()));
}
