import type { AlgorithmName } from '../iterators/signatures.js';
import { refuseExtra } from '../support/argument-checks.js';
import { BEST_KERNELS_ONLY } from '../support/best-kernels.js';
import { Rehearsal } from './call.js';
import { keepStandIn, type Kernel } from './kernels.js';
import { planning, rehearsing } from './planning.js';
import { standInsFor } from './probes.js';
import type { Recorder } from './recorder.js';

function requireStream(name: AlgorithmName, recorder: Recorder | undefined): void {
  if (recorder instanceof Rehearsal) return;
  throw new TypeError(
    `Without the stream of precompile, ${name} would run. Write precompile((stream) => ${name}(stream, …)), ` +
      'or move the call out of the function.',
  );
}

/** It ends at the function's first `await`, since calls after that cannot be told from the rest of the app's. */
function rehearse(calls: (stream: Recorder) => unknown, rehearsal: Rehearsal): unknown {
  const outer = rehearsing.check;
  rehearsing.check = requireStream;
  try {
    return calls(rehearsal);
  } finally {
    rehearsing.check = outer;
  }
}

/**
 * Compiles, without blocking, the kernels of the algorithms that `calls` gives its stream to. They do not run.
 * Afterwards those calls never wait for a compiler, at any length up to the rehearsed one and from any start.
 * Rejects on a mistake in their WGSL, and on a call without the stream.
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
  await rehearse(calls, rehearsal);
  await Promise.all([...kernels].map((kernel) => kernel.compileAhead()));
}
