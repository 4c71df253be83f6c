import { cachedPipeline } from '../../../primitives/src/support/pipeline-cache.js';
import type { Kernel, KernelOptions } from '../../api/stream.js';
import { numericConstants } from './constants.js';

const MAX_WORKGROUPS = 65_535;

export function kernelOf(device: GPUDevice, code: string, options: KernelOptions = {}): Kernel {
  return cachedPipeline(device, JSON.stringify(options) + code, () => {
    const module = device.createShaderModule({ code });
    const compute = { module, ...options, constants: numericConstants(options.constants) };
    return { code, pipeline: device.createComputePipeline({ layout: 'auto', compute }) };
  });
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
