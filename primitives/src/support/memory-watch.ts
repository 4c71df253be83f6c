import type { ElementType } from '../elements/element-type.js';

/**
 * The library catches its own errors of memory, so an error scope around it does not see them. The runner listens here.
 * The listener is on the device, so that an app's own copy of the library finds it too.
 */
export const ON_OUT_OF_MEMORY = Symbol.for('primbench.onOutOfMemory');

/** Kernels bind vectors as words, so the runner learns here which buffers hold floats, to compare them as such. */
export const ON_VECTOR = Symbol.for('primbench.onVector');

export interface SeenVector {
  readonly type: ElementType;
  readonly chunks: readonly { readonly buffer: GPUBuffer; readonly offset: number; readonly length: number }[];
}

export type WatchedDevice = GPUDevice & {
  [ON_OUT_OF_MEMORY]?: (error: GPUError) => void;
  [ON_VECTOR]?: (vector: SeenVector) => void;
};
