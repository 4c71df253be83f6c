/**
 * The library catches its own errors of memory, so an error scope around it does not see them. The runner listens here.
 * The listener is on the device, so that an app's own copy of the library finds it too.
 */
export const ON_OUT_OF_MEMORY = Symbol.for('primbench.onOutOfMemory');

export type WatchedDevice = GPUDevice & { [ON_OUT_OF_MEMORY]?: (error: GPUError) => void };
