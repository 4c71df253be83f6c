// Writes from the host that start or end within a word, which a queue cannot do.
import { cachedPipeline } from './pipeline-cache.js';

/** No device needs a binding's offset to be a multiple of more. */
const BINDING_STEP = 256;
// WebGPU's own constants are globals that a Node program may not have installed.
const UNIFORM_TO_WRITE = 64 | 8;

const MERGE = `struct Change { word: u32, mask: u32, bits: u32 }
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<uniform> change: Change;
@compute @workgroup_size(1) fn main() { words[change.word] = (words[change.word] & ~change.mask) | change.bits; }`;

/** Writes bytes that lie within one word. */
export function writeInWord(device: GPUDevice, buffer: GPUBuffer, at: number, bytes: Uint8Array): void {
  const label = 'write';
  const pipeline = cachedPipeline(device, MERGE, () =>
    device.createComputePipeline({
      label,
      layout: 'auto',
      compute: { module: device.createShaderModule({ label, code: MERGE }) },
    }),
  );
  const word = Math.floor((at % BINDING_STEP) / 4);
  const fields = Uint32Array.of(word, 0, 0, 0);
  new Uint8Array(fields.buffer, 4 + (at % 4), bytes.length).fill(0xff);
  new Uint8Array(fields.buffer, 8 + (at % 4)).set(bytes);
  const change = device.createBuffer({ label, size: fields.byteLength, usage: UNIFORM_TO_WRITE });
  device.queue.writeBuffer(change, 0, fields);
  const resources = [{ buffer, offset: at - (at % BINDING_STEP), size: 4 * word + 4 }, { buffer: change }];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass({ label });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  change.destroy();
}
