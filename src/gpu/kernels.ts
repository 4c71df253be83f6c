import type { Kernel, KernelOptions } from './types.js';

const CAPACITY = 256;
const MAX_WORKGROUPS = 65_535;

/** Compiles kernels, and keeps the ones used last. */
export class KernelCache {
  readonly #kernels = new Map<string, Kernel>();

  constructor(private readonly device: GPUDevice) {}

  get(code: string, options: KernelOptions = {}): Kernel {
    const key = JSON.stringify(options) + code;
    const kernel = this.#kernels.get(key) ?? this.#compile(code, options);
    this.#kernels.delete(key);
    this.#kernels.set(key, kernel);
    if (this.#kernels.size > CAPACITY) this.#kernels.delete(this.#kernels.keys().next().value as string);
    return kernel;
  }

  clear(): void {
    this.#kernels.clear();
  }

  #compile(code: string, options: KernelOptions): Kernel {
    const module = this.device.createShaderModule({ code });
    return { code, pipeline: this.device.createComputePipeline({ layout: 'auto', compute: { module, ...options } }) };
  }
}

/** A count of workgroups as rows of equal length, with less than one spare workgroup a row. */
export function foldedGrid(workgroups: number): [x: number, y: number] {
  const rows = Math.max(1, Math.ceil(workgroups / MAX_WORKGROUPS));
  return [Math.ceil(workgroups / rows), rows];
}

/** The start of a buffer as pieces that can each be bound. */
export function bindingsOf(device: GPUDevice, buffer: GPUBuffer, bytes: number): Required<GPUBufferBinding>[] {
  const step = 2 ** Math.floor(Math.log2(device.limits.maxStorageBufferBindingSize));
  return Array.from({ length: Math.ceil(bytes / step) }, (_, piece) => {
    const offset = piece * step;
    return { buffer, offset, size: Math.min(step, bytes - offset) };
  });
}

export function bindGroup(
  device: GPUDevice,
  { pipeline }: Kernel,
  bindings: readonly GPUBufferBinding[],
): GPUBindGroup {
  const entries = bindings.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
}
