import { cachedPipeline } from '../../../primitives/src/support/pipeline-cache.js';
import type { TexturePiece } from '../../protocol/capture.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { scalarOf } from '../outputs/reader.js';
import source from './draw-texels.wgsl';

function pipelineFor(device: GPUDevice, texture: GPUTexture, { aspect, sample = 0 }: TexturePiece): GPURenderPipeline {
  const { format, sampleCount } = texture;
  return cachedPipeline(device, `draw texels ${[format, sampleCount, aspect, sample].join()}`, () => {
    const module = device.createShaderModule({ code: `alias Scalar = ${scalarOf(texture)};\n${source}` });
    const face = aspect === 'stencil-only' ? ({ passOp: 'replace' } as const) : {};
    const depth =
      format !== 'stencil8' && ({ depthWriteEnabled: aspect === 'depth-only', depthCompare: 'always' } as const);
    return device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, entryPoint: aspect?.replace('-only', '') ?? 'colour', targets: aspect ? [] : [{ format }] },
      multisample: { count: sampleCount, mask: 1 << sample },
      ...(aspect && { depthStencil: { format, ...depth, stencilFront: face, stencilBack: face } }),
    });
  });
}

function passOn(view: GPUTextureView, format: GPUTextureFormat): GPURenderPassDescriptor {
  const depth = format.startsWith('depth') && ({ depthLoadOp: 'load', depthStoreOp: 'store' } as const);
  const stencil = format.includes('stencil') && ({ stencilLoadOp: 'load', stencilStoreOp: 'store' } as const);
  return depth || stencil
    ? { colorAttachments: [], depthStencilAttachment: { view, ...depth, ...stencil } }
    : { colorAttachments: [{ view, loadOp: 'load', storeOp: 'store' }] };
}

/** A shader cannot write a stencil value, so each one that occurs takes a draw. */
function stencilValuesIn(bytes: Uint8Array): number[] {
  const occurs = new Uint8Array(256);
  for (let at = 0; at < bytes.length; at += 4) occurs[bytes[at] as number] = 1;
  return [...occurs.keys()].filter((value) => occurs[value]);
}

/** Puts a piece of a depth, stencil or multisampled texture in its place. */
export function drawTexels(watch: DeviceWatch, texture: GPUTexture, piece: TexturePiece, bytes: Uint8Array): void {
  const { device, stream } = watch;
  const [[x, y, z], [width, height, layers]] = [piece.origin, piece.size];
  const pipeline = pipelineFor(device, texture, piece);
  const buffers = [bytes, Uint32Array.of(x, y, piece.bytesPerRow / 4, height)].map((data) =>
    watch.bufferWith(data, GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST),
  );
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const values = piece.aspect === 'stencil-only' ? stencilValuesIn(bytes) : [0];
  for (let layer = 0; layer < layers; layer++) {
    const view = texture.createView({
      dimension: '2d',
      baseMipLevel: piece.mipLevel,
      mipLevelCount: 1,
      baseArrayLayer: z + layer,
    });
    const pass = stream.encoder.beginRenderPass(passOn(view, texture.format));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.setScissorRect(x, y, width, height);
    for (const value of values) {
      pass.setStencilReference(value);
      pass.draw(3, 1, 0, 256 * layer + value);
    }
    pass.end();
  }
  for (const buffer of buffers) buffer.destroy();
}
