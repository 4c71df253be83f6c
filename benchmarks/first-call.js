// What an app waits for the compiler, with the driver's shader cache off. Run it after a build:
//   node benchmarks/first-call.js [--runs 3] [--calls select,argsort] [--library FILE]
// --library measures another build's index.js. The exit code is 1 if a first call on a GPU misses its limit.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { median } from 'simple-statistics';
import { create } from 'webgpu';

const ITEMS = 2 ** 20;
const LIMITS_MS = { select: 220, sortPairs: 500, argsort: 700 };

const text = { type: 'string' };
const { values: flags } = parseArgs({
  options: { runs: { ...text, default: '3' }, calls: text, library: text, child: text },
});
const lib = await import(flags.library ? pathToFileURL(resolve(flags.library)).href : 'primbench/primitives');

/** Each gets a range of u32, one of f32, three more vectors, a count and the options. */
const CALLS = {
  fill: ({ words, options }) => lib.fill(...words, 7, options),
  reduce: ({ words, count, options }) => lib.reduce(...words, count, undefined, options),
  scan: ({ words, a, options }) => lib.inclusiveScan(...words, a, undefined, options),
  select: ({ words, a, count, options }) => lib.selectIf(...words, a, count, 'x < 100', options),
  reduceByKey: ({ words, a, b, c, count, options }) => lib.reduceByKey(...words, a, b, c, count, undefined, options),
  sortPairs: ({ words, a, b, c, options }) => lib.sortPairs(...words, a, b, c, options),
  argsort: ({ floats, a, options }) =>
    lib.sortPairs(...floats, lib.countingIterator(lib.u32), lib.discardIterator(), a, options),
};

// Dawn aborts if this is garbage-collected.
export const gpu = create([]);

const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
if (!adapter) {
  console.error('No adapter. For the software driver, set the variables that "primbench setup --json" gives.');
  process.exit(3);
}

async function open(kind) {
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (typeof adapter.limits[name] === 'number') requiredLimits[name] = adapter.limits[name];
  }
  const isFull = kind === 'full';
  const device = await adapter.requestDevice(isFull ? { requiredFeatures: [...adapter.features], requiredLimits } : {});
  // The library picks its tables by the card's name.
  if (!isFull) Object.defineProperty(device, 'adapterInfo', { value: { vendor: adapter.info.vendor } });
  // An app has a pipeline of its own, which has started the compiler.
  const module = device.createShaderModule({ code: '@compute @workgroup_size(1) fn main() {}' });
  device.createComputePipeline({ layout: 'auto', compute: { module } });
  return device;
}

/** A process measures one call once, since a driver also keeps what it has compiled in memory. */
async function measure(name, kind, rehearses) {
  const device = await open(kind);
  const vector = (type, length = ITEMS) => new lib.DeviceVector(device, type, length).begin();
  const [words, floats, count] = [vector(lib.u32), vector(lib.f32), vector(lib.u32, 1)];
  const [a, b, c] = [vector(lib.u32), vector(lib.u32), vector(lib.u32)];
  const options = { workspace: new lib.Workspace() };
  const call = (stream, length, start = 0) => {
    const range = (first) => [stream, first.plus(start), first.plus(start + length)];
    CALLS[name]({ words: range(words), floats: range(floats), a, b, c, count, options });
  };
  const frame = (length, start) => {
    const encoder = device.createCommandEncoder();
    call(encoder, length, start);
    device.queue.submit([encoder.finish()]);
    return device.queue.onSubmittedWorkDone();
  };
  const timed = async (work) => {
    await device.queue.onSubmittedWorkDone();
    const start = performance.now();
    await work();
    return performance.now() - start;
  };

  let pipelines = 0;
  const compile = device.createComputePipeline.bind(device);
  device.createComputePipeline = (descriptor) => (pipelines++, compile(descriptor));
  const ahead = [];
  const compileAhead = device.createComputePipelineAsync.bind(device);
  device.createComputePipelineAsync = (descriptor) => (ahead.push(compileAhead(descriptor)), ahead.at(-1));
  if (!rehearses) {
    const first = await timed(() => frame(ITEMS));
    return { first, pipelines, best: await timed(() => frame(ITEMS).then(() => Promise.all(ahead))) };
  }

  const precompile = await timed(() => lib.precompile((stream) => call(stream, ITEMS)));
  let longest = 0;
  for (let length = ITEMS; length > 0; length >>= 1) {
    for (const start of length < ITEMS / 8 ? [1, 1] : [0, 0]) {
      longest = Math.max(longest, await timed(() => frame(length, start)));
      await setTimeout(16);
    }
  }
  return { precompile, longest, blocking: pipelines };
}

function inProcess(...job) {
  const args = [process.argv[1], ...process.argv.slice(2), '--child', JSON.stringify(job)];
  const env = { ...process.env, __GL_SHADER_DISK_CACHE: '0', MESA_SHADER_CACHE_DISABLE: 'true' };
  return JSON.parse(execFileSync(process.execPath, args, { env, stdio: 'pipe', encoding: 'utf8' }));
}

if (flags.child) {
  process.stdout.write(JSON.stringify(await measure(...JSON.parse(flags.child))), () => process.exit(0));
} else {
  const rows = {};
  for (const name of flags.calls?.split(',') ?? Object.keys(CALLS)) {
    for (const kind of ['default', 'full']) {
      const runs = Array.from({ length: Number(flags.runs) }, () => ({
        ...inProcess(name, kind, false),
        ...inProcess(name, kind, true),
      }));
      const of = (key) => Math.round(median(runs.map((run) => run[key])));
      if (!adapter.info.isFallbackAdapter && of('first') > (LIMITS_MS[name] ?? Infinity)) process.exitCode = 1;
      rows[`${name}, ${kind}`] = {
        'first call': of('first'),
        limit: LIMITS_MS[name] ?? '',
        pipelines: of('pipelines'),
        'then the best in': of('best'),
        precompile: of('precompile'),
        'longest frame after': of('longest'),
        'blocking compiles': of('blocking'),
      };
    }
  }
  console.log(`${adapter.info.device}, ${ITEMS} items, milliseconds, medians of ${flags.runs} processes`);
  console.table(rows);
  process.exit();
}
