// Culls, sorts and draws a million particles in every frame, with no read-back. ?particles=N changes their number.
//   npx esbuild examples/particles/main.js --bundle --format=esm --loader:.wgsl=text \
//     --alias:@primbench/primitives=./primitives/src/index.ts \
//     --outdir=examples/particles --servedir=examples/particles --serve=127.0.0.1:8000
import {
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  mat4x4f,
  precompile,
  selectIf,
  sortPairs,
  struct,
  transform,
  transformIterator,
  u32,
  vec2f,
  vec3f,
  Workspace,
} from '@primbench/primitives';
import { cameraAt } from './camera.js';
import drawing from './draw.wgsl';
import helpers from './particles.wgsl';

const length = Number(new URLSearchParams(location.search).get('particles') ?? 1e6);
const [canvas, status] = [document.querySelector('canvas'), document.querySelector('output')];
addEventListener('error', ({ error, message }) => (status.value = error?.message ?? message));

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) {
  throw new Error(
    'This page needs WebGPU, and this browser offers no adapter. Open it from localhost or over HTTPS, in a recent ' +
      'Chrome, Edge, Firefox or Safari, with hardware acceleration turned on.',
  );
}
const { maxComputeWorkgroupStorageSize } = adapter.limits;
const device = await adapter.requestDevice({
  requiredFeatures: ['subgroups', 'timestamp-query'].filter((feature) => adapter.features.has(feature)),
  requiredLimits: { maxComputeWorkgroupStorageSize },
});
const { STORAGE, INDIRECT, COPY_SRC, COPY_DST, MAP_READ, QUERY_RESOLVE } = GPUBufferUsage;

// These are laid out as the structs of draw.wgsl are.
const particle = struct({ position: vec3f, color: u32 });
const scene = new DeviceVector(device, struct({ camera: mat4x4f, zoom: vec2f }), 1);
const particles = new DeviceVector(device, particle, length);
const indices = countingIterator(u32);
const make = { wgsl: `${particle.wgsl.type}(particle_position(x), particle_color(x))`, helpers, result: particle };
transform(indices, indices.plus(length), particles.begin(), make);

// The select writes its count straight into the arguments of the draw, as the number of instances.
const drawArguments = device.createBuffer({ size: 16, usage: STORAGE | INDIRECT | COPY_SRC | COPY_DST });
device.queue.writeBuffer(drawArguments, 0, Uint32Array.of(4));
const count = new DeviceVector(device, u32, 1, { buffer: drawArguments, offset: 4 }).begin();
const [visible, order] = [new DeviceVector(device, u32, length), new DeviceVector(device, u32, length)];
const workspace = new Workspace();

function cullAndSort(encoder) {
  const [clip, reads] = ['(scene(0).camera * vec4f(particles(x).position, 1))', { scene, particles }];
  const inView = { wgsl: `particle_is_in_view(${clip})`, helpers, reads };
  selectIf(encoder, indices, indices.plus(length), visible.begin(), count, inView, { workspace });
  // The farthest come first. The top 24 bits of a depth are plenty, and save a pass.
  const depths = transformIterator(visible.begin(), { wgsl: `${clip}.w`, reads, result: f32 });
  const options = { workspace, deviceCount: count, descending: true, bits: [8, 32] };
  sortPairs(encoder, depths, depths.plus(length), visible.begin(), discardIterator(), order.begin(), options);
}

const [context, format] = [canvas.getContext('webgpu'), navigator.gpu.getPreferredCanvasFormat()];
context.configure({ device, format });
const module = device.createShaderModule({ code: drawing });
const over = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
const pipeline = await device.createRenderPipelineAsync({
  layout: 'auto',
  vertex: { module },
  fragment: { module, targets: [{ format, blend: { color: over, alpha: over } }] },
  primitive: { topology: 'triangle-strip' },
});
const entries = [scene, particles, order].map(({ chunks }, binding) => ({ binding, resource: chunks[0] }));
const bindings = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
await precompile(cullAndSort);

const querySet = device.features.has('timestamp-query') && device.createQuerySet({ type: 'timestamp', count: 2 });
const stamps = device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC });
const report = device.createBuffer({ size: 24, usage: MAP_READ | COPY_DST });
const stamp = (which) => (querySet ? { timestampWrites: { querySet, ...which } } : {});

/** Only the caption reads anything back, and no frame waits for it. */
async function showReport() {
  await report.mapAsync(GPUMapMode.READ);
  const bytes = report.getMappedRange();
  const [[start, end], [drawn]] = [new BigInt64Array(bytes, 0, 2), new Uint32Array(bytes, 16)];
  const time = querySet ? `${(Number(end - start) / 1e6).toFixed(2)} ms on the GPU` : 'no timestamps here';
  status.value = `${drawn} of ${length} particles in view: ${time}`;
  report.unmap();
}

function frame(milliseconds) {
  Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
  const zoom = [canvas.width, canvas.height].map((side) => (1.25 * Math.max(canvas.width, canvas.height)) / side);
  const camera = cameraAt(milliseconds / 1000, ...zoom);
  scene.write([{ camera, zoom }]);
  const encoder = device.createCommandEncoder();
  encoder.beginComputePass(stamp({ beginningOfPassWriteIndex: 0 })).end();
  cullAndSort(encoder);
  const colorAttachments = [{ view: context.getCurrentTexture().createView(), loadOp: 'clear', storeOp: 'store' }];
  const pass = encoder.beginRenderPass({ colorAttachments, ...stamp({ endOfPassWriteIndex: 1 }) });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, bindings);
  pass.drawIndirect(drawArguments, 0);
  pass.end();

  const reports = report.mapState === 'unmapped';
  if (reports) {
    if (querySet) encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
    encoder.copyBufferToBuffer(stamps, 0, report, 0, 16);
    encoder.copyBufferToBuffer(drawArguments, 4, report, 16, 4);
  }
  device.queue.submit([encoder.finish()]);
  if (reports) void showReport();
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
