// What the library costs the host, beside the same work written by hand against WebGPU. Run it after a build:
//   node benchmarks/host-cost.js
import {
  DeviceVector,
  i32,
  inclusiveScan,
  precompile,
  reduce,
  selectIf,
  sortPairs,
  u32,
  Workspace,
} from 'primbench/primitives';
import { median } from 'simple-statistics';
import { create, globals } from 'webgpu';

const { GPUBufferUsage: Usage, GPUMapMode } = globals;
const [ITEMS, CALLS, ROUNDS] = [2 ** 22, 200, 61];

// Dawn aborts if this is garbage-collected.
export const gpu = create([]);
const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
if (!adapter) {
  console.error('No adapter. For the software driver, set the variables that docs/reference/install.md names.');
  process.exit(3);
}
const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX, maxComputeWorkgroupStorageSize } = adapter.limits;
const device = await adapter.requestDevice({
  requiredFeatures: [...adapter.features],
  requiredLimits: { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX, maxComputeWorkgroupStorageSize },
});

/** Times the jobs in turns. Each gives microseconds, and the first is the one written by hand. */
async function compare(title, jobs) {
  const times = Object.keys(jobs).map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    await device.queue.onSubmittedWorkDone();
    for (const [index, job] of Object.values(jobs).entries()) times[index].push(await job());
  }
  console.log(title);
  Object.keys(jobs).forEach((name, index) => {
    const [time, ratio] = [median(times[index]), median(times[index].map((each, round) => each / times[0][round]))];
    console.log(`${time.toFixed(1).padStart(10)} µs ${ratio.toFixed(2).padStart(6)}×  ${name}`);
  });
}

async function timed(work) {
  const start = performance.now();
  await work();
  return 1000 * (performance.now() - start);
}

/** The time to record one call, which is never submitted. */
const recording = (call) => async () => {
  const stream = { encoder: device.createCommandEncoder() };
  const total = await timed(() => {
    for (let index = 0; index < CALLS; index++) call(stream, index);
  });
  stream.encoder.finish();
  return total / CALLS;
};

const items = Int32Array.from({ length: ITEMS }, (_, index) => (index % 3) - 1);
const [input, output] = [new DeviceVector(device, i32, items), new DeviceVector(device, i32, ITEMS)];
const [count, states] = [new DeviceVector(device, u32, 1), new DeviceVector(device, u32, 2 ** 14)];

const vectors = [input, output, count, states];
const code = `${vectors.map((_, at) => `@group(0) @binding(${at}) var<storage, read_write> v${at}: array<u32>;`).join('')}
  @compute @workgroup_size(64) fn main() { v1[0] = v0[0] + v2[0] + v3[0]; }`;
const module = device.createShaderModule({ code });
const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
const layout = pipeline.getBindGroupLayout(0);
const entries = vectors.map(({ chunks }, binding) => ({ binding, resource: chunks[0] }));
const kept = device.createBindGroup({ layout, entries });

function byHand({ encoder }, group) {
  encoder.clearBuffer(states.chunks[0].buffer);
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, group);
  pass.dispatchWorkgroups(512);
  pass.end();
}

const workspace = new Workspace();
console.log(`${adapter.info.device}, ${ITEMS} items of i32, medians of ${ROUNDS} rounds' times and ratios`);
const calls = {
  selectIf: (stream) =>
    selectIf(stream, input.begin(), input.end(), output.begin(), count.begin(), 'x > 0', { workspace }),
  inclusiveScan: (stream) =>
    inclusiveScan(stream, input.begin(), input.end(), output.begin(), undefined, { workspace }),
  reduce: (stream) => reduce(stream, input.begin(), input.end(), count.begin(), undefined, { workspace }),
};
await Promise.all(Object.values(calls).map((call) => precompile(call)));
await compare('Recording a call', {
  'a clear and a dispatch by hand': recording((stream) => byHand(stream, device.createBindGroup({ layout, entries }))),
  'the same with its bind group kept': recording((stream) => byHand(stream, kept)),
  ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, recording(call)])),
});

const pairs = Array.from({ length: 4 }, () => new DeviceVector(device, u32, ITEMS));
function sortOf(stream, length) {
  const [keys, ...others] = pairs.map((vector) => vector.begin());
  sortPairs(stream, keys, keys.plus(length), ...others, { workspace });
}
function dispatchesByHand({ encoder }) {
  const pass = encoder.beginComputePass();
  for (let step = 0; step < 6; step++) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, kept);
    pass.dispatchWorkgroups(512);
  }
  pass.end();
}
await precompile((stream) => sortOf(stream, ITEMS));
await compare('Recording a sort of pairs', {
  'as many dispatches by hand, with a kept bind group and no parameters': recording(dispatchesByHand),
  sortPairs: recording((stream) => sortOf(stream, ITEMS)),
  'sortPairs of a new length each time': recording((stream, index) => sortOf(stream, ITEMS - 4 * index)),
});

async function copyByHand() {
  const size = items.byteLength;
  const buffer = device.createBuffer({ size, usage: Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST });
  const staging = device.createBuffer({ size, usage: Usage.MAP_READ | Usage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, items);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const copy = new Int32Array(staging.getMappedRange().slice(0));
  for (const each of [buffer, staging]) each.destroy();
  return copy;
}

async function copyByVector() {
  const vector = new DeviceVector(device, i32, items);
  const copy = await vector.toTypedArray();
  vector.destroy();
  return copy;
}

await compare('Uploading a typed array and reading it back', {
  'by hand': () => timed(copyByHand),
  DeviceVector: () => timed(copyByVector),
});
device.destroy();
