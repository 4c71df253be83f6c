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
