import { cachedPipeline } from '../../base/pipeline-cache.js';
import { COMPUTE_STAGE } from '../buffers.js';
import { unroll } from './template.js';

export interface Compiled {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

/** The pipeline for `source`, compiled on first use. The source determines the other arguments. */
export function compile(
  device: GPUDevice,
  source: string,
  bindings: readonly GPUBufferBindingType[],
  immediateSize: number,
): Compiled {
  return cachedPipeline(device, source, () => {
    const entries = bindings.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
    const layout = device.createBindGroupLayout({ entries });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout], immediateSize }),
      compute: { module: device.createShaderModule({ code: unroll(source) }) },
    });
    return { pipeline, layout };
  });
}
