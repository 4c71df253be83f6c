// The library catches its own errors of memory, so an error scope around it does not see them. The runner listens here.
export const memoryListeners = new WeakMap<GPUDevice, (error: GPUError) => void>();
