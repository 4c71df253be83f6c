// A buffer for which there was no memory looks like any other, and WebGPU drops all work that is submitted with it.
import { announce, errorIn, type Verdict } from './failures.js';

interface Allocation {
  readonly verdict: Verdict;
  /** Why it failed, once that is known. */
  error?: Error;
}

/** Of each buffer, until it is known to exist. */
const allocations = new WeakMap<GPUBuffer, Allocation>();

/** Every device allows a buffer of this size. */
const ALWAYS_VALID = 2 ** 28;

/** Scratch memory is allocated as a call is recorded, where each error scope costs microseconds. */
export function allocateScratch(device: GPUDevice, descriptor: GPUBufferDescriptor): GPUBuffer {
  return allocate(device, descriptor, descriptor.size <= ALWAYS_VALID ? ['out-of-memory'] : undefined);
}

export function allocate(device: GPUDevice, descriptor: GPUBufferDescriptor, filters?: GPUErrorFilter[]): GPUBuffer {
  let buffer!: GPUBuffer;
  const refusal = errorIn(device, () => (buffer = device.createBuffer(descriptor)), filters);
  const allocation: Allocation = {
    verdict: refusal.then((cause) => {
      if (!cause) return void allocations.delete(buffer);
      const { size, label } = descriptor;
      allocation.error = new Error(`Cannot allocate ${size} bytes (${label}). ${cause.message}`, { cause });
      return announce(allocation.error);
    }),
  };
  allocations.set(buffer, allocation);
  return buffer;
}

export const allocationError = (buffer: GPUBuffer): Error | undefined => allocations.get(buffer)?.error;

/** Adds the verdicts of those buffers that are not known to exist. */
export function allocationVerdicts(
  resources: readonly { readonly buffer: GPUBuffer }[],
  verdicts: Verdict[] = [],
): Verdict[] {
  for (const { buffer } of resources) {
    const allocation = allocations.get(buffer);
    if (allocation) verdicts.push(allocation.verdict);
  }
  return verdicts;
}
