import { COMPUTE_STAGE } from '../buffers.js';
import { unroll } from './template.js';

export interface Compiled {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

// A tuning run compiles thousands of variants, and uses each only briefly.
const MOST_PIPELINES = 512;
const caches = new WeakMap<GPUDevice, Map<string, Compiled>>();

/** The pipeline for `source`, compiled on first use. The source determines the other arguments. */
export function compile(
  device: GPUDevice,
  source: string,
  bindings: readonly GPUBufferBindingType[],
  immediateSize: number,
): Compiled {
  const cache = caches.get(device) ?? new Map<string, Compiled>();
  caches.set(device, cache);
  let compiled = cache.get(source);
  if (!compiled) {
    const entries = bindings.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
    const layout = device.createBindGroupLayout({ entries });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout], immediateSize }),
      compute: { module: device.createShaderModule({ code: unroll(source) }) },
    });
    compiled = { pipeline, layout };
  }
  // A map keeps the order of insertion, so its first key is the one unused for longest.
  cache.delete(source);
  cache.set(source, compiled);
  const [oldest] = cache.keys();
  if (cache.size > MOST_PIPELINES && oldest) cache.delete(oldest);
  return compiled;
}
