// The tuned tables, and what the library makes of what a device tells of itself.
import * as library from '@primbench/primitives';
import { f32, f64, half, huge, i128, i16, i32, i64, i8, struct, sum, u32 } from '@primbench/primitives';
import { expect, test } from 'vitest';
import { byKeyConfig } from '../src/device/by-key/config.js';
import { scanConfig } from '../src/device/scan/config.js';
import { selectConfig } from '../src/device/select/config.js';
import { sortConfig } from '../src/device/sort/config.js';
import { vectorsFor } from '../src/device/tiling.js';
import { monoidOf } from '../src/iterators/monoids.js';
import { hopperByKey } from '../src/tuning/by-key.js';
import { chooseConfig, MEDIUM, sized } from '../src/tuning/config.js';
import { hopperScan } from '../src/tuning/scan.js';
import { hopperSelect } from '../src/tuning/select.js';
import { hopperSort } from '../src/tuning/sort.js';
import { traitsOf } from '../src/tuning/traits.js';
import { expectByKey } from './support/by-key.js';
import { deviceLike } from './support/devices.js';
import { randomVector, sample, seeded } from './support/elements.js';
import { affine, expectFold, summands } from './support/folds.js';
import { testDevice } from './support/gpu.js';
import { algorithms, expectSelect, keysOf, partitions } from './support/select.js';
import { expectSort } from './support/sort.js';

const device = await testDevice();
const H100_LIMITS = {
  maxComputeInvocationsPerWorkgroup: 1024,
  maxComputeWorkgroupSizeX: 1024,
  maxComputeWorkgroupStorageSize: 49_152,
};

function traitsWith(info, features = ['subgroups'], limits = H100_LIMITS) {
  const adapterInfo = { vendor: '', device: '', description: '', architecture: '', ...info };
  return traitsOf({
    adapterInfo: { subgroupMinSize: 32, subgroupMaxSize: 32, ...adapterInfo },
    features: new Set(features),
    limits,
  });
}

const h100 = traitsWith({ vendor: 'nvidia', architecture: 'hopper' });
const leaf = (type) => ({ kind: 'device', type, index: 0, inputs: [], vector: {} });
const BY_SIZE = { 1: i8, 2: i16, 4: i32, 8: i64, 16: i128, f64, 1024: huge(1024, { x: f32, y: f32 }) };

/** The entries with the bytes of an input that each is for, and their keys without the size. */
const entriesIn = (table, mebibytes = 7) =>
  Object.entries(table).map(([key, entry]) => [
    key.replace(MEDIUM, ''),
    entry,
    key.startsWith(MEDIUM) ? mebibytes * 2 ** 20 : 2 ** 27,
  ]);

const selects = entriesIn(hopperSelect).map(([key, entry, bytes]) => {
  const isTwoWay = key.startsWith('two-way');
  const [kind, first, second] = key
    .split(' ')
    .slice(Number(isTwoWay))
    .map((word) => BY_SIZE[word] ?? word);
  const decider = leaf(first);
  const inputs = [...(kind === 'flag' ? [] : [decider]), ...(second ? [leaf(second)] : [])];
  const sides = isTwoWay ? ['kept', 'rejected'] : ['kept'];
  const columns = sides.flatMap((side) => inputs.map((input) => ({ input, output: leaf(input.type), side })));
  const [name, ...types] = kind === 'flag' ? [kind, second, first] : [second ? 'uniqueByKey' : kind, first, second];
  const problem = [(isTwoWay ? partitions : algorithms)[name], ...types];
  return {
    key,
    entry,
    problem,
    job: { count: bytes / inputs[0].type.size, decider, compares: kind === 'unique', columns },
  };
});

const SUMMED = [i8, i16, half, i32, f32, i64, struct({ x: f32, y: f32 }), f64, i128];
const scans = entriesIn(hopperScan, 15).map(([key, entry, bytes]) => {
  const type = SUMMED.find(({ layout, size }) => `${layout.kind} ${size}` === key);
  const input = leaf(type);
  const fold = { input, count: bytes / type.size, monoid: monoidOf(sum(type), type) };
  return { key, entry, type, config: scanConfig(h100, fold, vectorsFor([input], [input])) };
});

const sorts = entriesIn(hopperSort).map(([key, entry, bytes]) => {
  const types = key.split(' ').map((size) => BY_SIZE[size]);
  const [keys, values] = types.map((type) => ({ input: leaf(type), output: leaf(type) }));
  return { key, entry, types, config: sortConfig(h100, { keys, values }, bytes / types[0].size) };
});

const byKeys = entriesIn(hopperByKey, 15).map(([key, entry, inputBytes]) => {
  const [name, bytes] = key.split(' ');
  const sizes = [1, 2, 4, 8, 16];
  const keyBytes =
    name === 'lengths' ? bytes : name === 'reduce' ? sizes.find((size) => sizes.includes(bytes - size)) : 4;
  const type = bytes === 'f64' ? f64 : BY_SIZE[{ lengths: 4, reduce: bytes - keyBytes, scan: bytes }[name]];
  const input = name === 'lengths' ? { kind: 'constant', type } : leaf(type);
  const job = {
    count: inputBytes / (Number(bytes) || 8),
    decider: leaf(BY_SIZE[keyBytes ?? 4]),
    columns: [{ input, side: name === 'scan' ? 'all' : 'runs' }],
  };
  return {
    key,
    entry,
    name,
    types: [job.decider.type, type],
    config: byKeyConfig(h100, job, monoidOf(sum(type), type).carrier),
  };
});

test('an H100 gets every entry of its tables', () => {
  for (const { key, entry, job } of selects) expect(selectConfig(h100, job), key).toMatchObject(entry);
  for (const { key, entry, config } of [...scans, ...sorts, ...byKeys]) expect(config, key).toMatchObject(entry);
});

/** Each of these is a kernel of its own, and NVIDIA's compiler has broken one of them and not the others. */
const WAYS = {
  plainly: () => ({}),
  'with a workspace': () => ({ workspace: new library.Workspace() }),
  'unaligned, with a count from the device': (length) => ({ shift: 1, limit: length - 3 }),
};

/** A GPU tries every entry in every way. A software driver compiles too slowly for that. */
function casesOf(entries, onSoftware) {
  const all = entries.flatMap((entry) => Object.keys(WAYS).map((way) => ({ ...entry, way })));
  return traitsOf(device).isSoftware ? sample(all, onSoftware, seeded(51)) : all;
}

test.each(casesOf(selects, 4))('select has a right entry $key, $way (%#)', async ({ entry, problem, way }) => {
  const [random, [make, type, second]] = [seeded(52), problem];
  const length = Math.floor((2.5 * entry.bs * entry.ipt) / (entry.tpi ?? 1));
  await expectSelect(device, make(type, second, length, 0.5, random), random, { config: entry, ...WAYS[way](length) });
});

test.each([
  ['unique', algorithms.unique, i32, undefined, { bs: 512, ipt: 12, lb: 256, wif: 16 }],
  ['uniqueByKey', algorithms.uniqueByKey, i32, i8, { bs: 512, ipt: 20, wif: 16, swt: 4, lb: 128 }],
  ['partitionFlagged', partitions.flag, i32, i8, { bs: 512, ipt: 20, lb: 128, wif: 32 }],
])(
  "%s is right where NVIDIA's compiler would merge the addresses of a shifted start",
  async (_, make, type, second, config) => {
    const [random, length] = [seeded(57), 2.5 * config.bs * config.ipt];
    for (const way of traitsOf(device).isSoftware ? [WAYS.plainly] : Object.values(WAYS))
      await expectSelect(device, make(type, second, length, 0.5, random), random, { config, ...way(length) });
  },
);

test.each(casesOf(scans, 2))('scan has a right entry $key, $way (%#)', async ({ type, config, way }) => {
  const [random, length] = [seeded(53), 2.5 * config.bs * config.ppt * config.ipp];
  const settings = { config, ...WAYS[way](length) };
  await expectFold(device, 'inclusiveScan', summands(type, length, random), sum(type), random, settings);
});

test.each(casesOf(sorts, 1))('sort has a right entry $key, $way (%#)', async ({ entry, types, way }) => {
  const [random, length] = [seeded(55), 2.5 * entry.bs * entry.ipt];
  const [keys, values] = types.map((type) => randomVector(type, length, random));
  await expectSort(device, keys, values, random, { config: entry, ...WAYS[way](length) });
});

test.each(casesOf(byKeys, 1))('by key has a right entry $key, $way (%#)', async ({ name, types, config, way }) => {
  const [random, length] = [seeded(56), 2.5 * config.bs * config.ppt * config.ipp];
  const type = name === 'lengths' ? u32 : types[1];
  const problem = {
    keys: keysOf(types[0], length, 0.3, random),
    values: summands(type, length, random),
    operator: sum(type),
  };
  const algorithm = { lengths: 'runLengthEncode', reduce: 'reduceByKey', scan: 'inclusiveScanByKey' }[name];
  await expectByKey(device, algorithm, problem, random, { config, ...WAYS[way](length) });
});

test('a table gives way to a small input and to low limits, but a flawed entry is an error', () => {
  const { job, entry } = selects.find(({ key }) => key === 'predicate 4');
  const limited = traitsWith({ architecture: 'hopper' }, [], {
    ...H100_LIMITS,
    maxComputeInvocationsPerWorkgroup: 256,
  });
  expect(entry.bs).toBeGreaterThan(256);
  expect(selectConfig(limited, job).bs).toBe(256);
  expect(selectConfig(h100, { ...job, count: 2 ** 16 })).toMatchObject({ bs: 256, ipt: 4 });

  const flaw = ({ bs }) => (bs % 32 ? 'bs is odd' : undefined);
  const withEntry = (tuned) => () =>
    chooseConfig({ algorithm: 'test', usual: { bs: 64 }, tuned, yields: 'bs', flaw, excess: () => undefined });
  expect(withEntry({ bs: 33 })).toThrow('The tuned table of test cannot run with {"bs":33}: bs is odd');
  expect(withEntry({ sb: 32 })).toThrow('no parameter "sb"');
});

test('each size has its own parameters, and an entry that would leave the GPU idle is passed over', () => {
  const entries = { usual: { tile: 10 }, small: { tile: 2 }, medium: { tile: 20 }, large: { tile: 40 } };
  const tileFor = (count, changes = {}) => {
    const { usual, tuned = usual } = sized({}, { ...entries, ...changes }, ({ tile }) => count / tile);
    return tuned.tile;
  };
  expect([10, 11, 639, 640, 1280, 10_240, 10_241].map((count) => tileFor(count))).toEqual([10, 2, 2, 10, 20, 20, 40]);
  expect([5119, 5120].map((count) => tileFor(count, { medium: undefined }))).toEqual([10, 40]);
  const halve = ({ tile }) => ({ tile: tile / 2 + 1 });
  expect([703, 704, 2559, 2560].map((count) => tileFor(count, { halve }))).toEqual([10, 11, 11, 20]);
});

test.each([
  ['Dawn', { device: 'nvidia-h100-80gb-hbm3' }, true],
  ['Deno', { vendor: '4318', device: '9008', description: 'NVIDIA H200' }, true],
  ['a stock browser', { vendor: 'nvidia', architecture: 'hopper' }, true],
  ['another card', { vendor: 'nvidia', device: 'nvidia-rtx-4070', architecture: 'lovelace' }, false],
  ['a browser that tells nothing', {}, false],
])('the tables are found by what %s tells', (_, info, found) => {
  expect(traitsWith(info).isHopper).toBe(found);
});

test('subgroups are used only where they are known to be full', () => {
  const varying = { vendor: 'intel', subgroupMinSize: 8 };
  expect(h100.grouping).toEqual({ kind: 'consecutive', lanes: 32 });
  expect(traitsWith({ vendor: 'unheard-of' }).grouping.kind).toBe('portable');
  expect(traitsWith(varying).grouping.kind).toBe('portable');
  expect(traitsWith(varying, ['subgroups', 'subgroup-size-control']).grouping).toEqual({
    kind: 'requested',
    lanes: 32,
  });
});

test('a device of an unknown vendor gives right results', async () => {
  const [unknown, random] = [await deviceLike({ vendor: 'unheard-of', isFallbackAdapter: false }), seeded(54)];
  const asks = unknown.features.has('subgroup-size-control');
  expect(traitsOf(unknown).grouping.kind).toBe(asks ? 'requested' : 'portable');
  await expectSelect(unknown, algorithms.unique(i16, undefined, 9000, 0.5, random), random);
  const { operator, items } = affine(u32);
  await expectFold(unknown, 'inclusiveScan', items(3000, random), operator, random);
});

test("the tests' hook is no parameter and no export", () => {
  const items = new library.DeviceVector(device, u32, 4);
  const call = () =>
    library.unique(items.begin(), items.end(), items.begin(), new library.DeviceVector(device, u32, 1).begin(), {
      config: { silent: 1 },
    });
  expect(call).toThrow('select has no parameter "silent"');
  expect(Object.values(library).filter((value) => typeof value === 'symbol')).toEqual([]);
});
