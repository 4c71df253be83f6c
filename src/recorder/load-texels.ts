// Reads the textures that cannot be copied: depth, stencil and multisampled ones.
import { type Box, isDepthOrStencil } from './texels.js';

const SIDE = 8;

function sampleTypeOf(format: string, { aspect }: Box): GPUTextureSampleType {
  if (aspect === 'stencil-only' || format.endsWith('uint')) return 'uint';
  return format.endsWith('sint') ? 'sint' : 'unfilterable-float';
}

function shaderFor({ format, sampleCount }: GPUTexture, sampleType: GPUTextureSampleType): string {
  const scalar = sampleType === 'uint' ? 'u32' : sampleType === 'sint' ? 'i32' : 'f32';
  const [stored, part] = isDepthOrStencil(format) ? [scalar, '.x'] : [`vec4<${scalar}>`, ''];
  return `
    struct Box { top: u32, width: u32, height: u32, sampleOrLevel: u32 }
    @group(0) @binding(0) var source: texture_${sampleCount > 1 ? 'multisampled_' : ''}2d<${scalar}>;
    @group(0) @binding(1) var<uniform> box: Box;
    @group(0) @binding(2) var<storage, read_write> texels: array<${stored}>;

    @compute @workgroup_size(${SIDE}, ${SIDE})
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= box.width || id.y >= box.height) { return; }
      texels[id.y * box.width + id.x] = textureLoad(source, vec2u(id.x, box.top + id.y), box.sampleOrLevel)${part};
    }`;
}

const pipelines = new WeakMap<GPUDevice, Map<string, GPUComputePipeline>>();

function pipelineFor(device: GPUDevice, texture: GPUTexture, box: Box): GPUComputePipeline {
  const sampleType = sampleTypeOf(texture.format, box);
  const code = shaderFor(texture, sampleType);
  const known = pipelines.get(device) ?? new Map<string, GPUComputePipeline>();
  const found = known.get(code);
  if (found) return found;
  const kinds = [
    { texture: { sampleType, multisampled: texture.sampleCount > 1 } },
    { buffer: {} },
    { buffer: { type: 'storage' as const } },
  ];
  const entries = kinds.map((kind, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, ...kind }));
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] }),
    compute: { module: device.createShaderModule({ code }) },
  });
  pipelines.set(device, known.set(code, pipeline));
  return pipeline;
}

/** Fills `target` with whole rows of one layer. */
export function loadTexels(device: GPUDevice, texture: GPUTexture, box: Box, target: GPUBuffer): void {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const [[, top, baseArrayLayer], [width, height]] = [box.origin, box.size];
  const place = device.createBuffer({ size: 16, usage: UNIFORM | COPY_DST });
  device.queue.writeBuffer(place, 0, Uint32Array.of(top, width, height, box.sample ?? 0));
  const texels = device.createBuffer({ size: target.size, usage: STORAGE | COPY_SRC });
  const view = texture.createView({
    dimension: '2d',
    aspect: box.aspect ?? 'all',
    baseMipLevel: box.mipLevel,
    mipLevelCount: 1,
    baseArrayLayer,
  });
  const pipeline = pipelineFor(device, texture, box);
  const entries = [view, { buffer: place }, { buffer: texels }].map((resource, binding) => ({ binding, resource }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(width / SIDE), Math.ceil(height / SIDE));
  pass.end();
  encoder.copyBufferToBuffer(texels, 0, target, 0, target.size);
  device.queue.submit([encoder.finish()]);
  place.destroy();
  texels.destroy();
}
