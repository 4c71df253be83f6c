/** Ends a row that cannot run here. It is no failure. */
export class Skip extends Error {}

/** WebGPU refused some work, or the device is gone. Whatever was made or cached since may be invalid. */
export class DeviceError extends Error {}

export class OutOfMemory extends DeviceError {}
