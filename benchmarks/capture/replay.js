// node benchmarks/capture/replay.js [FLAGS OF run]: what a large capture costs to replay. Linux and macOS.
import { randomFillSync } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa, execaNode } from 'execa';
import { readCapture } from '../../dist/src/host/discovery/capture/read.js';
import { ATTACHMENT, BUFFER, Builder } from '../../test/replay/builder.js';

const [WIDTH, HEIGHT, MESH_BYTES] = [512, 256, 2 ** 24];
// lavapipe crashes at about 65,000 bind groups, since it maps memory for each.
const DRAWS_PER_GROUP = 4;
const CODE = `
  struct Point { @builtin(position) position: vec4f, @location(0) colour: vec4f }
  @group(0) @binding(0) var<uniform> place: vec2f;
  @vertex fn point(@location(0) colour: vec4f, @builtin(vertex_index) draw: u32) -> Point {
    return Point(vec4f(place.x + f32(draw % ${DRAWS_PER_GROUP}) * ${2 / WIDTH}, place.y, 0, 1), colour);
  }
  @fragment fn shade(point: Point) -> @location(0) vec4f { return point.colour; }`;

/** Each draw puts one vertex of a mesh on a pixel of its own. */
function write(folder, draws, meshCount) {
  const builder = new Builder(folder, { name: 'points' });
  const [places, pixels] = [new Float32Array(16 * draws + 64), new Uint32Array(WIDTH * HEIGHT)];
  const meshes = Array.from({ length: meshCount }, (_, mesh) => {
    const colours = randomFillSync(new Uint32Array(MESH_BYTES / 4));
    for (let draw = mesh; draw < draws; draw += meshCount) pixels[draw] = colours[draw];
    return builder.buffer(`mesh ${mesh}`, BUFFER.vertex, colours);
  });
  for (let draw = 0; draw < draws; draw += DRAWS_PER_GROUP)
    places.set([(2 * (draw % WIDTH) + 1) / WIDTH - 1, 1 - (2 * Math.floor(draw / WIDTH) + 1) / HEIGHT], 16 * draw);
  const buffer = builder.buffer('places', BUFFER.uniform, places);
  const [size, format, module] = [[WIDTH, HEIGHT, 1], 'rgba8unorm', builder.shader('points', CODE)];
  const texture = builder.add(
    'texture',
    { size, format, usage: ATTACHMENT },
    { result: [builder.piece(pixels, size)] },
  );
  const pipeline = builder.add('renderPipeline', {
    layout: 'auto',
    vertex: {
      module,
      buffers: [{ arrayStride: 4, attributes: [{ shaderLocation: 0, offset: 0, format: 'unorm8x4' }] }],
    },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: 'point-list' },
  });
  const layout = builder.add('layoutOfPipeline', undefined, { pipeline, group: 0 });
  const colorAttachments = [{ view: builder.add('view', {}, { texture }), loadOp: 'clear', storeOp: 'store' }];
  const commands = [
    ['beginRenderPass', { colorAttachments }],
    ['setPipeline', pipeline],
  ];
  for (let draw = 0; draw < draws; draw++) {
    const entries = [{ binding: 0, resource: { buffer, offset: 64 * draw, size: 8 } }];
    if (draw % DRAWS_PER_GROUP === 0) commands.push(['setBindGroup', 0, builder.add('bindGroup', { layout, entries })]);
    commands.push(['setVertexBuffer', 0, meshes[draw % meshCount]], ['draw', 1, 1, draw]);
  }
  builder.submit(commands, [['end']]);
  builder.write();
  return builder.data.reduce((sum, file) => sum + file.size, 0);
}

/** Of a process and all that it has started. */
async function residentBytes(root) {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,rss='], { lines: true });
  const all = stdout.map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const pid of family) for (const [child, parent] of all) if (parent === pid) family.add(child);
  return all.reduce((sum, [pid, , kibibytes]) => sum + (family.has(pid) ? 1024 * kibibytes : 0), 0);
}

async function measure(draws, meshCount) {
  const cwd = mkdtempSync(join(tmpdir(), 'primbench-replay-'));
  try {
    const bytes = write(join(cwd, 'points'), draws, meshCount);
    const reads = [0, 1, 2].map(() => {
      const start = performance.now();
      return (readCapture(join(cwd, 'points')), performance.now() - start);
    });
    // The same few calls, however noisy they are.
    const flags = '--quick --min-gpu-ms-per-batch 1e-6 --noise-tolerance-percent 1000 --json'.split(' ');
    const args = ['run', 'points', ...flags, ...process.argv.slice(2)];
    const run = execaNode(new URL('../../bin/run.js', import.meta.url), args, { cwd });
    let most = 0;
    for (; run.exitCode === null && run.signalCode === null; await sleep(100))
      most = Math.max(most, await residentBytes(run.pid));
    const { stdout, durationMs } = await run;
    return {
      draws,
      'data MB': Math.round(bytes / 1e6),
      'read ms': Math.round(Math.min(...reads)),
      'run s': Number((durationMs / 1000).toFixed(1)),
      'most resident MB': Math.round(most / 1e6),
      verified: JSON.parse(stdout).specializations[0].verified,
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

console.table([await measure(1, 1), await measure(10_000, 1), await measure(100_000, 1), await measure(10_000, 30)]);
