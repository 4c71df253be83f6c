// A program to capture: two steps of gravity in each frame, timed with its own timestamps. Its argument counts the bodies.
const count = Number(process.argv[2]);
const code = `
  @group(0) @binding(0) var<storage> before: array<vec4f>;
  @group(0) @binding(1) var<storage, read_write> after: array<vec4f>;
  @group(0) @binding(2) var<uniform> step: f32;
  @compute @workgroup_size(64) fn pull(@builtin(global_invocation_id) id: vec3u) {
    var force = vec3f();
    for (var other = 0u; other < arrayLength(&before); other++) {
      let way = before[other].xyz - before[id.x].xyz;
      force += way * pow(dot(way, way) + 0.01, -1.5);
    }
    after[id.x] = before[id.x] + vec4f(step * force, 0);
  }`;

const device = await (await navigator.gpu.requestAdapter()).requestDevice({ requiredFeatures: ['timestamp-query'] });
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ, QUERY_RESOLVE } = GPUBufferUsage;
const buffer = (size, usage) => device.createBuffer({ size, usage });
const [even, odd] = [0, 1].map(() => buffer(16 * count, STORAGE | COPY_DST));
const [step, stamps] = [buffer(4, UNIFORM | COPY_DST), buffer(32, QUERY_RESOLVE | COPY_SRC)];
const report = buffer(32, MAP_READ | COPY_DST);
const querySet = device.createQuerySet({ type: 'timestamp', count: 4 });
const pipeline = device.createComputePipeline({
  layout: 'auto',
  compute: { module: device.createShaderModule({ code }) },
});
const groupOf = (...buffers) =>
  device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: buffers.map((each, binding) => ({ binding, resource: { buffer: each } })),
  });
const groups = [groupOf(even, odd, step), groupOf(odd, even, step)];
device.queue.writeBuffer(even, 0, Float32Array.from({ length: 4 * count }, Math.random));

async function frame() {
  for (const [at, group] of groups.entries()) {
    device.queue.writeBuffer(step, 0, Float32Array.of(((1 + at) * 1e-4) / count));
    const encoder = device.createCommandEncoder();
    const timestampWrites = { querySet, beginningOfPassWriteIndex: 2 * at, endOfPassWriteIndex: 2 * at + 1 };
    const pass = encoder.beginComputePass({ timestampWrites });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(count / 64);
    pass.end();
    if (at === 1) {
      encoder.resolveQuerySet(querySet, 0, 4, stamps, 0);
      encoder.copyBufferToBuffer(stamps, 0, report, 0, 32);
    }
    device.queue.submit([encoder.finish()]);
  }
  await report.mapAsync(GPUMapMode.READ);
  const [a, b, c, d] = new BigInt64Array(report.getMappedRange());
  report.unmap();
  console.log(`frame ns: ${b - a + (d - c)}`);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
