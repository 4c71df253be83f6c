// The quick checks for devices and compilers that are not at hand. systems/ has the slow ones.
import { DeviceVector, f32, f64, precompile, transform, u32, u8 } from '@primbench/primitives';
import { describe, expect, test, vi } from 'vitest';
import { withoutAliases } from '../src/codegen/aliases.js';
import { BEST_KERNELS_ONLY } from '../src/support/best-kernels.js';
import { traitsOf } from '../src/tuning/traits.js';
import { repeatable } from './support/calls.js';
import { CASES, mistakeIn } from './support/checked-calls.js';
import { deviceLike, disguised, edited, plainDevice } from './support/devices.js';
import { freshAdapter } from './support/gpu.js';
import { compileCall } from './support/kernels.js';
import { mockDevice, mockDeviceOn, onPlatform } from './support/mock-device.js';

describe('compatibility mode', async () => {
  const compatible = async (...flags) =>
    (await freshAdapter({ featureLevel: 'compatibility' }, ...flags)).requestDevice();
  // Dawn's null backend checks a kernel against the limits, and has no driver to wait for.
  const [checking, device] = [await compatible('backend=null'), await compatible()];

  test('allows 128 threads', () =>
    expect([checking, device].map(({ limits }) => limits.maxComputeInvocationsPerWorkgroup)).toEqual([128, 128]));

  test.each(CASES)('%s stays within the limits', (_, name, type) => compileCall(checking, name, type));

  test.each([
    ['fill', u8, 3001],
    ['partitionIf', u32, 3001],
    ['sortPairs of indices', f32, 3001],
    ['sort', u8, 2 ** 18],
  ])('%s is right', async (...call) => expect(await mistakeIn(device, ...call)).toBeUndefined());
});

describe("naga's HLSL fails on an alias beside its type", () => {
  test.each(CASES)('%s has none', async (_, name, type) => {
    const { device, shaders } = mockDevice('default');
    await compileCall(device, name, type);
    expect(shaders.length).toBeGreaterThan(0);
    for (const { code } of shaders) expect(code).not.toMatch(/^\s*alias\b/m);
  });

  test.each([
    ['alias A = u32;\nalias B = array<A, 2>;\nB(A(), x.A); // A', 'array<u32, 2>(u32(), x.A); // A'],
    ['alias A = u32;\nlet A = A();', 'let A = A();'],
    ['alias A = u32;\nfn f(A: A)', 'fn f(A: A)'],
    ['alias A = B;\nalias B = A;\nA()', 'B()'],
  ])('%j ends in %j', (code, last) => expect(withoutAliases([code])[0].split('\n').at(-1)).toBe(last));

  test("a user's aliases are resolved, and a user's names stay", async () => {
    const { device, shaders } = mockDevice('default');
    const items = new DeviceVector(device, u32, 9);
    transform(items.begin(), items.end(), items.begin(), { wgsl: 'x + Word(1)', helpers: 'alias Word = u32;' });
    expect(shaders[0].code).toContain('x + u32(1)');
    expect(shaders[0].code).not.toContain('alias');
  });
});

describe('FXC', () => {
  test.each(['inclusiveScan', 'selectIf', 'reduceByKey', 'sort', 'upperBound with an index'])(
    'finds no barrier of %s unguarded',
    async (name) => {
      const codeOn = async (platform) => {
        const { device, shaders } = mockDeviceOn(platform);
        await compileCall(device, name, u32);
        return shaders.at(-1).code;
      };
      const code = await codeOn('win32');
      expect(code.match(/workgroupBarrier\(/g)).toHaveLength(1);
      expect(code).not.toMatch(/(?<!pb_barrier\(\);.*)workgroupUniformLoad\(/);
      expect(code).toMatch(/if \(pb_seen != 0u\) {.*; }}/);
      for (const other of ['darwin', 'linux']) expect(await codeOn(other)).not.toContain('pb_barrier');
    },
  );

  test('gets an entry point that reads the parameters only before its loops', async () => {
    const { device, shaders } = mockDeviceOn('win32');
    await compileCall(device, 'upperBound with an index', u32);
    const [main] = /fn main\(.*?pb_seen != 0u/s.exec(shaders.at(-1).code);
    expect(main.match(/\bparameters\b.|\bfor\b/g).slice(0, 2)).toEqual(['parameters;', 'for']);
    expect(main).not.toContain('parameters.');
  });

  test('gets no remainder of 4 in an index or a product', async () => {
    const hasThem = async (platform) => {
      const { device, shaders } = mockDeviceOn(platform);
      await compileCall(device, 'inclusiveScan', f64);
      await compileCall(device, 'unique', u8);
      return [' % 4u]', '% 4u * 8u'].map((text) => shaders.some(({ code }) => code.includes(text)));
    };
    expect([await hasThem('linux'), await hasThem('win32')]).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  test('gets no early return from open_tile', async () => {
    const { device, shaders } = mockDeviceOn('win32');
    await compileCall(device, 'selectIf with a deviceCount', u32);
    expect(shaders[0].code.match(/return Opened\(\w*/g)).toEqual(['return Opened(has_work']);
  });

  test('gets at most 4 KiB of workgroup memory to zero in Deno', async () => {
    const device = await (await freshAdapter({}, 'backend=null')).requestDevice();
    onPlatform(device, 'win32', true);
    // Dawn refuses a kernel with more than 16 KiB, so each gets 12 more.
    const filler = 'var<workgroup> filler: array<u32, 3072>;';
    edited(device, (code) => code.replace('work(workgroup.x);', 'filler[0] = 1u; $&') + filler);
    for (const [, name, type] of CASES) await compileCall(device, name, type);
  });

  test("Deno's kernels for it are right", async () => {
    const device = onPlatform(await plainDevice(), 'win32', true);
    expect(await mistakeIn(device, 'sortPairs of indices', f32, 3001)).toBeUndefined();
  });
});

test('a software driver that claims more than 16 lanes gets no subgroups', () => {
  const kindWith = (lanes) => {
    const info = {
      vendor: 'mesa',
      device: 'llvmpipe',
      isFallbackAdapter: true,
      subgroupMinSize: lanes,
      subgroupMaxSize: lanes,
    };
    return traitsOf(disguised(mockDevice().device, { info })).grouping.kind;
  };
  expect([16, 32].map(kindWith)).toEqual(['full', 'portable']);
});

describe('a driver that refuses a subgroup size', () => {
  /** It offers sizes that its compiler does not take. */
  async function refusing() {
    const info = { vendor: 'unheard-of', device: '', description: '', architecture: '', isFallbackAdapter: false };
    const device = await deviceLike(info);
    const asked = [];
    edited(device, (code) => code.replace(/(?<=@subgroup_size\()LANES/, () => (asked.push(code), '1024')));
    Reflect.deleteProperty(device, BEST_KERNELS_ONLY);
    return { device, asked };
  }
  const hasControl = async () => (await freshAdapter()).features.has('subgroup-size-control');

  test('costs no call its result, and is not asked again', async ({ skip }) => {
    skip(!(await hasControl()), 'This adapter lacks subgroup-size-control.');
    const { device, asked } = await refusing();
    const scan = async () => expect(await mistakeIn(device, 'inclusiveScan', u32, 3001)).toBeUndefined();
    await scan();
    await scan();
    await vi.waitUntil(() => traitsOf(device).grouping.kind === 'portable', 60_000);
    await scan();
    expect(asked).toHaveLength(1);
  });

  test('does not fail precompile', async ({ skip }) => {
    skip(!(await hasControl()), 'This adapter lacks subgroup-size-control.');
    const { device, asked } = await refusing();
    await precompile((stream) =>
      repeatable('reduce', u32, (type) => new DeviceVector(device, type, 99)).call(stream, 99),
    );
    expect(asked).toHaveLength(1);
    expect(await mistakeIn(device, 'reduce', u32, 99)).toBeUndefined();
  });

  test.each(['reduce', 'segmentedReduce', 'exclusiveScan, deterministic', 'reduceByKey, deterministic'])(
    'cannot change how %s rounds',
    async (name) => {
      const { device, shaders } = mockDevice('nvidia');
      device.features.add('subgroup-size-control');
      disguised(device, { info: { vendor: 'unheard-of' } });
      const asks = () => shaders.some(({ code }) => code.includes('@subgroup_size'));
      await compileCall(device, name, f32);
      expect(asks()).toBe(false);
      await compileCall(device, 'inclusiveScan', f32);
      expect(asks()).toBe(true);
    },
  );
});
