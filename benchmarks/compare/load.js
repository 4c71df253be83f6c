// Another program on the GPU: it reads and writes memory as fast as it can for 20 to 500 ms, and rests likewise, in turns.
import { setTimeout as sleep } from 'node:timers/promises';
import { randomU32 } from '../../dist/src/index.js';
import { startDawn } from '../../dist/src/host/runtimes/node/dawn.js';

const BYTES = 128 * 2 ** 20;
const adapter = await (await startDawn()).requestAdapter({ powerPreference: 'high-performance' });
const device = await adapter.requestDevice();
const code = `
  @group(0) @binding(0) var<storage, read_write> words: array<vec4u>;
  @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) { words[id.x] += vec4u(1); }`;
const module = device.createShaderModule({ code });
const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
const buffer = device.createBuffer({ size: BYTES, usage: GPUBufferUsage.STORAGE });
const group = device.createBindGroup({
  layout: pipeline.getBindGroupLayout(0),
  entries: [{ binding: 0, resource: { buffer } }],
});

async function burst() {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, group);
  for (let time = 0; time < 100; time++) pass.dispatchWorkgroups(buffer.size / 16 / 256);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await device.queue.onSubmittedWorkDone();
}

device.pushErrorScope('validation');
await burst();
const error = await device.popErrorScope();
if (error) throw new Error(error.message);
console.log('loading');
for (let period = 0; ; period++) {
  const [onMs, offMs] = randomU32(2, period, { min: 20, max: 500 });
  for (const end = performance.now() + onMs; performance.now() < end;) await burst();
  await sleep(offMs);
}
