import { reasonOf } from '../../base/reason.js';
import type { FailureCause, ShaderMistakes, Unmeasured } from '../../protocol/ending.js';
/** Ends a row that cannot run here. It is no failure. */
export class Skip extends Error {}

export class OverMemoryLimit extends Skip {}

/** WebGPU refused some work, or the device is gone. Whatever was made or cached since may be invalid. */
export class DeviceError extends Error {
  constructor(
    message: string,
    readonly shader?: ShaderMistakes,
  ) {
    super(message);
  }
}

export class OutOfMemory extends DeviceError {}

export class CheckFailure extends Error {}

/** A check has proved the output neither right nor wrong. Its row is timed, and is unverified. */
export class Unproven extends Error {}

/** The benchmark broke a rule of `State`. Its code may still be running. */
export class Misuse extends Error {}

/** The ending of a row that met this error. */
export function endingOf(error: Error): Unmeasured {
  const isOwn = [Skip, CheckFailure, DeviceError, Misuse].some((kind) => error instanceof kind);
  const reason = reasonOf(error, !isOwn);
  const hostIsFull = error instanceof RangeError && /allocation failed/i.test(error.message);
  if (error instanceof Skip || error instanceof OutOfMemory || hostIsFull) return { status: 'skipped', reason };
  const shader = error instanceof DeviceError && error.shader;
  return { status: 'failed', reason, cause: causeOf(error), ...(shader && { shader }) };
}

function causeOf(error: Error): FailureCause {
  if (error instanceof CheckFailure) return 'check';
  if (error instanceof DeviceError) return 'webgpu';
  return error instanceof Misuse ? 'misuse' : 'error';
}
