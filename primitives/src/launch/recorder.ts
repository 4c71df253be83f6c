import type { Call } from './call.js';

/** Anything that work can be recorded into, such as a benchmark's stream. */
export interface Recorder {
  readonly encoder: GPUCommandEncoder;
}

/** By a method, since not every runtime has the class as a global. */
export const isEncoder = (given: unknown): given is GPUCommandEncoder =>
  typeof (given as GPUCommandEncoder | undefined)?.beginComputePass === 'function';

export function encoderOf({ encoder }: Recorder): GPUCommandEncoder {
  if (isEncoder(encoder)) return encoder;
  throw new TypeError(
    'The "encoder" of the first argument is no GPUCommandEncoder. Give one, with no pass open on it.',
  );
}

/** Takes the place of a stream. The calls that it is given to are planned and handed over, but not recorded. */
export class Rehearsal implements Recorder {
  constructor(readonly take: (call: Call) => void) {}

  get encoder(): GPUCommandEncoder {
    throw new TypeError('The stream of precompile() records nothing. Give it only to algorithms.');
  }
}
