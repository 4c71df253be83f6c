import { bindGroup, bindingsOf, foldedGrid, kernelOf } from '../device/kernels.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import flushSource from './flush.wgsl';

interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  readonly group: GPUBindGroup;
  readonly grid: readonly [number, number];
}

const BYTES_PER_WORKGROUP = 256 * 16;

/** The pass that comes before a call: it evicts the cache if asked to, and ends only when all of that is done. */
export class CacheFlush {
  readonly #buffer: GPUBuffer;
  readonly #cold: readonly Dispatch[];
  readonly #hot: readonly Dispatch[];

  constructor(
    { device, createOwnBuffer }: DeviceWatch,
    readonly bytes: number,
  ) {
    const size = Math.max(16, bytes);
    const buffer = createOwnBuffer({ label: 'cache flush', size, usage: GPUBufferUsage.STORAGE });
    const dispatch = (entryPoint: string, binding: GPUBufferBinding, workgroups: number): Dispatch => {
      const kernel = kernelOf(device, flushSource, { entryPoint });
      return { pipeline: kernel.pipeline, group: bindGroup(device, kernel, [binding]), grid: foldedGrid(workgroups) };
    };
    const writes = bindingsOf(device, buffer, bytes).map((piece) =>
      dispatch('flush', piece, Math.ceil(piece.size / BYTES_PER_WORKGROUP)),
    );
    this.#buffer = buffer;
    // The fence writes the last line, which the flush has just left in the cache.
    this.#hot = [dispatch('fence', { buffer, offset: Math.max(0, size - 256), size: 16 }, 1)];
    this.#cold = [...writes, ...this.#hot];
  }

  record(
    encoder: Pick<GPUCommandEncoder, 'beginComputePass'>,
    cold: boolean,
    descriptor: GPUComputePassDescriptor = {},
  ): void {
    const pass = encoder.beginComputePass(descriptor);
    for (const { pipeline, group, grid } of cold ? this.#cold : this.#hot) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(...grid);
    }
    pass.end();
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
