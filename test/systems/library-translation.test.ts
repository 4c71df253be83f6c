// Firefox and Deno translate WGSL with naga: to HLSL on Windows, and to Metal's language, which nothing here compiles.
import * as library from '@primbench/primitives';
import { execa } from 'execa';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASES } from '../../primitives/test/support/checked-calls.js';
import { compileCall } from '../../primitives/test/support/kernels.js';
import { mockDevice, mockDeviceOn } from '../../primitives/test/support/mock-device.js';
import { jsonLines } from './library/run-calls.js';
import { onWindows, windowsPath } from './wine.js';

const folder = mkdtempSync(join(tmpdir(), 'kernels-'));
cpSync('test/systems/library/naga', folder, { recursive: true });
const DEBIAN_CRATES = [
  'source.crates-io.replace-with="debian"',
  'source.debian.directory="/opt/crates/usr/share/cargo/registry"',
];
await execa('cargo', ['build', '--offline', ...DEBIAN_CRATES.flatMap((line) => ['--config', line])], { cwd: folder });

let saved = 0;

/** Translates the shaders, and gives their paths without the extension. */
async function translated(shaders) {
  const paths = shaders.map(({ label, code }) => {
    const path = join(folder, `${saved++}-${label.replace(/\W+/g, '-')}`);
    writeFileSync(`${path}.wgsl`, code);
    return path;
  });
  await execa(
    join(folder, 'target/debug/translate'),
    paths.map((path) => `${path}.wgsl`),
  );
  return paths;
}

async function everyKernel({ device, shaders }) {
  for (const [, name, type] of CASES) await compileCall(device, name, type);
  expect(shaders.length).toBeGreaterThan(CASES.length);
  return translated(shaders);
}

test('every kernel and stand-in translates to MSL', async () => {
  for (const path of await everyKernel(mockDevice('default', { standIns: true })))
    expect(readFileSync(`${path}.metal`, 'utf8')).toContain('kernel void main');
});

test.each([
  ['dxc', 'a browser'],
  ['fxc', 'Deno'],
])('%s compiles the HLSL of every kernel that %s gets on Windows', async (compiler, runtime) => {
  const files = (await everyKernel(mockDeviceOn('win32', runtime === 'Deno'))).map((path) =>
    windowsPath(`${path}.hlsl`),
  );
  const { stdout, stderr } = await onWindows('deno', [
    'run',
    '--allow-all',
    'test/systems/library/compile-hlsl.js',
    compiler,
    ...files,
  ]);
  const results = jsonLines(stdout);
  expect(results.filter(({ error }) => error)).toEqual([]);
  expect(
    results.map(({ file }) => file),
    stderr,
  ).toEqual(files);
  const slowest = results.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  console.log(`${compiler}: ${files.length} kernels. The slowest took ${slowest.seconds} s of CPU: ${slowest.file}`);
});

// Metal compiles with fast math, which may assume that there is no NaN, infinity or negative zero, and regroup sums.
const { boundingBox, f32, f64, half, i32, lessThan, maximum, minimum, nonZero, plus, sum, u32, vec3f } = library;
const POINTS = library.struct({ min: vec3f, max: vec3f });

test.each([
  ['minimum', f32, (range, out) => library.reduce(...range, out(), minimum(f32)), []],
  ['maximum', half, (range, out) => library.inclusiveScan(...range, out(), maximum(half)), []],
  ['boundingBox', vec3f, (range, out) => library.reduce(...range, out(POINTS), boundingBox(vec3f)), []],
  ['argMax', f32, (range, out) => library.argMax(...range, out(), out(u32)), []],
  ['lessThan', f32, (range, out) => library.selectIf(...range, out(), out(u32), lessThan(f32, 1)), []],
  ['nonZero', f32, (range, out) => library.partitionIf(...range, out(), out(), out(u32), nonZero(f32)), []],
  ['unique', f32, (range, out) => library.unique(...range, out(), out(u32)), []],
  ['a sort', f32, (range, out) => library.sortPairs(...range, out(), out(), out()), []],
  ['a top k', f32, (range, out) => library.topK(...range, 5000, out(), out(u32)), []],
  ['a gather', f32, (range, out, first = out(u32)) => library.gather(first, first.plus(9), ...range, out()), []],
  // It converts a word that no rounding takes to the next exponent.
  [
    'histogramRange',
    f32,
    (range, out, bins = out(u32)) => library.histogramRange(...range, bins, bins.plus(2), out()),
    ['pb_highest_bit'],
  ],
  ['a conversion to i32', f32, (range, out) => library.transform(...range, out(i32)), []],
  ['a conversion to half', f32, (range, out) => library.transform(...range, out(half)), []],
  ['a conversion to f32', f64, (range, out) => library.transform(...range, out(f32)), []],
  ['a sum', f64, (range, out) => library.inclusiveScan(...range, out(), sum(f64)), []],
  // It adds only numbers whose sum is normal, and tells those by their bits.
  ['plus', f32, (range, out) => library.transform(...range, out(), plus(f32, 1)), ['pb_f32_add']],
  [
    'histogramEven of few bins',
    f32,
    (range, out, bins = out(u32)) => library.histogramEven(...range, bins, bins.plus(9), 0, 1),
    [],
  ],
  // Only so many bins have an estimate in f32. It is finite, leaves room for any rounding, and is corrected in integers.
  [
    'histogramEven',
    f32,
    (range, out, bins = out(u32)) => library.histogramEven(...range, bins, bins.plus(20_000), 0, 1),
    ['estimate_of'],
  ],
])('fast math has nothing to act on in %s, but where that is safe', async (_, type, call, safe) => {
  const { device, shaders } = mockDevice('default');
  const out = (own = type) => new library.DeviceVector(device, own, 2 ** 20).begin();
  const first = out();
  call([first, first.plus(2 ** 20)], out);
  const lists = (await translated(shaders)).map((path) => readFileSync(`${path}.floats`, 'utf8'));
  expect(lists.join('').match(/\w+/g) ?? []).toEqual(safe);
});
