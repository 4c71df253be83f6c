// Writes from the host that start or end within a word, which a queue cannot do.
import { cachedPipeline } from '../support/pipeline-cache.js';
import { submit, Usage } from './buffers.js';
import { BINDING_STEP } from './placement.js';

const MERGE = `struct Change { word: u32, mask: u32, bits: u32 }
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<uniform> change: Change;
@compute @workgroup_size(1) fn main() { words[change.word] = (words[change.word] & ~change.mask) | change.bits; }`;

/** Writes bytes that lie within one word. */
function merge(device: GPUDevice, buffer: GPUBuffer, at: number, bytes: Uint8Array): void {
  if (bytes.length === 0) return;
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
  const change = device.createBuffer({ label, size: fields.byteLength, usage: Usage.uniform | Usage.copyTarget });
  device.queue.writeBuffer(change, 0, fields);
  const resources = [{ buffer, offset: at - (at % BINDING_STEP), size: 4 * word + 4 }, { buffer: change }];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass({ label });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
  });
  change.destroy();
}

/** Writes `bytes` from the byte `at` on, and no others, unless the rest of their last word `isPadding`. */
export function upload(
  device: GPUDevice,
  buffer: GPUBuffer,
  at: number,
  bytes: Uint8Array<ArrayBuffer>,
  isPadding: boolean,
): void {
  const head = Math.min(bytes.length, (4 - (at % 4)) % 4);
  const tail = bytes.length - ((bytes.length - head) % 4);
  merge(device, buffer, at, bytes.subarray(0, head));
  if (tail > head) device.queue.writeBuffer(buffer, at + head, bytes, head, tail - head);
  if (!isPadding || tail === bytes.length) return merge(device, buffer, at + tail, bytes.subarray(tail));
  const lastWord = new Uint8Array(4);
  lastWord.set(bytes.subarray(tail));
  device.queue.writeBuffer(buffer, at + tail, lastWord);
}
