import type { Kernel } from './kernels.js';

/** Anything that work can be recorded into, such as a benchmark's stream. */
export interface Recorder {
  readonly encoder: GPUCommandEncoder;
}

/** Stands in for a stream, and collects the kernels of the calls that it is given to. */
export class Rehearsal implements Recorder {
  readonly kernels = new Set<Kernel>();

  get encoder(): GPUCommandEncoder {
    throw new TypeError('The stream of precompile() records nothing. Give it only to algorithms.');
  }
}
