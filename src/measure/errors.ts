/** Ends a row that cannot run here. It is no failure. */
export class Skip extends Error {}

export class OverMemoryLimit extends Skip {}

/** WebGPU refused some work, or the device is gone. Whatever was made or cached since may be invalid. */
export class DeviceError extends Error {}

export class OutOfMemory extends DeviceError {}

export class CheckFailure extends Error {}

/** The benchmark broke a rule of `State`. Its code may still be running. */
export class Misuse extends Error {}
