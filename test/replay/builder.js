// Writes captures by hand, with results that are worked out on the CPU. It needs nothing but Node.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const BUFFER = { mapRead: 1, mapWrite: 2, copySrc: 4, copyDst: 8, index: 16, vertex: 32, uniform: 64 };
export const [STORAGE, INDIRECT, QUERY_RESOLVE] = [128, 256, 512];
export const [SAMPLED, ATTACHMENT] = [4, 16];

export class Builder {
  objects = [];
  steps = [];
  data = [];

  constructor(folder, top = {}) {
    Object.assign(this, { folder, top });
    for (const name of ['data', 'shaders']) mkdirSync(join(folder, name), { recursive: true });
  }

  add(kind, descriptor, rest) {
    return { $: this.objects.push({ kind, descriptor, ...rest }) - 1 };
  }

  bytes(view) {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    writeFileSync(join(this.folder, `data/${sha256}.bin`), bytes);
    return [this.data.push({ sha256, size: bytes.length }) - 1, 0, bytes.length];
  }

  buffer(label, usage, contents, result) {
    const pieces = (view) => view && [{ offset: 0, data: this.bytes(view) }];
    const descriptor = { label, usage, size: (contents ?? result).byteLength };
    return this.add('buffer', descriptor, { contents: pieces(contents), result: pieces(result) });
  }

  piece(view, size, rest) {
    const bytesPerRow = view.byteLength / size[1] / size[2];
    return { mipLevel: 0, origin: [0, 0, 0], size, bytesPerRow, data: this.bytes(view), ...rest };
  }

  shader(name, code) {
    const file = `shaders/${name}.wgsl`;
    writeFileSync(join(this.folder, file), code);
    return this.add('shaderModule', undefined, { file, captured: this.bytes(Buffer.from(code)) });
  }

  /** Sets a pipeline with an automatic layout, and its one bind group. */
  bound(kind, descriptor, resources) {
    const pipeline = this.add(kind, { layout: 'auto', ...descriptor });
    const layout = this.add('layoutOfPipeline', undefined, { pipeline, group: 0 });
    const entries = resources.map((each, binding) => ({
      binding,
      resource: this.objects[each.$].kind === 'buffer' ? { buffer: each } : each,
    }));
    return [
      ['setPipeline', pipeline],
      ['setBindGroup', 0, this.add('bindGroup', { layout, entries })],
    ];
  }

  /** The commands of one dispatch. */
  kernel(label, code, resources, workgroups = 1) {
    const compute = { module: this.shader(label, code) };
    return [...this.bound('computePipeline', { label, compute }, resources), ['dispatchWorkgroups', workgroups]];
  }

  submit(...commands) {
    this.steps.push({ kind: 'submit', commands: commands.flat() });
  }

  write() {
    const { data, objects, steps } = this;
    const adapter = { name: 'Another GPU', vendor: '', architecture: '', driver: '' };
    const head = { format: 'primbench-capture', schema_version: 1, name: 'scene', adapter, features: [], limits: {} };
    const capture = { ...head, frames: 1, ...this.top, data, objects, steps };
    writeFileSync(join(this.folder, 'capture.json'), JSON.stringify(capture));
    return this.folder;
  }
}

export const computePass = (...dispatches) => [['beginComputePass'], ...dispatches.flat(), ['end']];

export const CORNERS = `@vertex fn corner(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(at & 1, at >> 1)) * 4 - 1, 0.5, 1);
}
`;

const ADD = `@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
@group(0) @binding(1) var<uniform> amount: u32;
override WIDTH = 8u;
@compute @workgroup_size(WIDTH) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < 8) { counts[id.x] += amount; }
}
`;
const DOUBLE = `@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) { counts[id.x] *= 2; }
`;
const PAINT = `@group(0) @binding(0) var<storage> counts: array<u32>;
@group(0) @binding(1) var<uniform> rounds: u32;
${CORNERS}
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
  var noise = at.x;
  for (var round = 0u; round < rounds; round++) { noise = sin(noise + at.y); }
  return vec4f(f32(counts[u32(at.x) / 4]) / 255, 0.2, max(0.4, noise - 40), 1);
}
`;

/** Two submits with a write between them, a kernel that runs twice, the program's own timestamps, and a picture. */
export function scene(folder, top) {
  const builder = new Builder(folder, top);
  const start = Uint32Array.of(0, 10, 20, 30, 40, 50, 60, 70);
  const end = start.map((count) => (count + 1) * 2 + 5);
  const counts = builder.buffer('counts', STORAGE, start, end);
  const amount = builder.buffer('amount', BUFFER.uniform | BUFFER.copyDst, Uint32Array.of(9));
  const stamps = builder.buffer('stamps', QUERY_RESOLVE | BUFFER.copySrc, undefined, BigUint64Array.of(111n, 222n));
  const report = builder.buffer('report', BUFFER.mapRead | BUFFER.copyDst, new Uint8Array(16));
  const querySet = builder.add('querySet', { type: 'timestamp', count: 2 });
  const [size, format] = [[32, 32, 1], 'rgba8unorm'];
  const pixels = Uint8Array.from({ length: 4 * 32 * 32 }, (_, at) => [end[(at >> 4) % 8], 51, 102, 255][at % 4]);
  const canvas = builder.add('texture', { size, format, usage: ATTACHMENT }, { result: [builder.piece(pixels, size)] });

  const add = builder.kernel('add', ADD, [counts, amount]);
  const module = builder.shader('paint', PAINT);
  const stages = { vertex: { module }, fragment: { module, targets: [{ format }] } };
  const rounds = builder.buffer('rounds', BUFFER.uniform, Uint32Array.of(2000));
  const commands = [...builder.bound('renderPipeline', stages, [counts, rounds]), ['draw', 3]];
  const bundle = builder.add('renderBundle', { colorFormats: [format] }, { commands });
  const view = builder.add('view', {}, { texture: canvas });
  const write = (value) =>
    builder.steps.push({ kind: 'writeBuffer', buffer: amount, offset: 0, data: builder.bytes(Uint32Array.of(value)) });

  write(1);
  builder.submit(computePass(add, builder.kernel('double', DOUBLE, [counts])));
  write(5);
  const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
  builder.submit(computePass(add), [
    ['beginRenderPass', { colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }], timestampWrites }],
    ['executeBundles', [bundle]],
    ['end'],
    ['resolveQuerySet', querySet, 0, 2, stamps, 0],
    ['copyBufferToBuffer', stamps, 0, report, 0, 16],
  ]);
  builder.top = { canvas, features: ['timestamp-query'], ...top };
  return builder;
}

/** A frame that writes what the one before it left. */
export function steady(folder, top) {
  const builder = new Builder(folder, top);
  const squares = Uint32Array.from({ length: 8 }, (_, at) => at * at);
  const code = `override WIDTH = 8u;
    @group(0) @binding(0) var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(WIDTH) fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x < arrayLength(&out)) { out[id.x] = id.x * id.x; }
    }`;
  builder.submit(computePass(builder.kernel('square', code, [builder.buffer('out', STORAGE, squares, squares)])));
  return builder;
}
