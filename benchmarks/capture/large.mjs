// A frame of 10,000 draws from 500 MB of buffers, to see what making a large capture costs. large.html runs it in a page.
const [BUFFERS, WORDS, DRAWS, format] = [10, 12.5e6, 10_000, 'rgba8unorm'];
const code = `
  struct Point { @builtin(position) position: vec4f, @location(0) colour: vec4f }
  @group(0) @binding(0) var<storage> words: array<u32>;
  @vertex fn point(@builtin(vertex_index) at: u32) -> Point {
    let word = words[1201 * at];
    return Point(vec4f(unpack2x16snorm(word), 0, 1), unpack4x8unorm(word));
  }
  @fragment fn shade(point: Point) -> @location(0) vec4f { return point.colour; }`;

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const module = device.createShaderModule({ code });
const pipeline = device.createRenderPipeline({
  layout: 'auto',
  vertex: { module },
  fragment: { module, targets: [{ format }] },
  primitive: { topology: 'point-list' },
});

const [groups, words] = [[], new Uint32Array(WORDS)];
while (groups.length < BUFFERS) {
  for (let at = 0; at < WORDS; at++) words[at] = Math.random() * 2 ** 32;
  const buffer = device.createBuffer({ size: 4 * WORDS, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, words);
  await device.queue.onSubmittedWorkDone();
  const entries = [{ binding: 0, resource: { buffer } }];
  groups.push(device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
}

const view = device.createTexture({ size: [256, 256], format, usage: GPUTextureUsage.RENDER_ATTACHMENT }).createView();
requestAnimationFrame(function frame() {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  for (let draw = 0; draw < DRAWS; draw++) {
    pass.setBindGroup(0, groups[draw % BUFFERS]);
    pass.draw(1, 1, draw);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  requestAnimationFrame(frame);
});
