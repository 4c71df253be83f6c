import { createHash } from 'node:crypto';
import { Executor } from 'primbench';
import { expect, test } from 'vitest';
import deviceGather from '../../plugins/device-gather/index.js';
import deviceRadixSort from '../../plugins/device-radix-sort/index.js';
import deviceReduce from '../../plugins/device-reduce/index.js';
import deviceScan from '../../plugins/device-scan/index.js';
import deviceSelect from '../../plugins/device-select/index.js';
import fill from '../../plugins/fill/index.js';
import predicateIterator from '../../plugins/predicate-iterator/index.js';
import { plainDevice } from '../../primitives/test/support/devices.js';
import { someOf } from '../../primitives/test/support/elements.js';
import { runPlugin } from '../support/built-ins.js';
import { inProcess } from '../support/command.js';

const names = async (...args) =>
  JSON.parse((await inProcess(['list', '--json', ...args])).stdout).map(({ name }) => name);
const digest = (lines) =>
  createHash('sha256')
    .update(`${lines.join('\n')}\n`)
    .digest('hex')
    .slice(0, 16);

// The digests are of the names that rocPRIM's benchmarks print, one a line, in its order.
test.each([
  ['device_select', 512, '619186e0dd2285a4'],
  ['predicate_iterator', 105, 'f130134123d6d20d'],
])("%s has rocPRIM's %d names", async (algo, count, expected) => {
  const listed = await names('--algo', algo);
  expect([listed.length, digest(listed.sort())]).toEqual([count, expected]);
});

test('tuned-types-only keeps 416 rows', async () => {
  expect(await names('--algo', 'device_select', '--set', 'tuned-types-only=true')).toHaveLength(416);
});

test('a probability prints with at least two decimals and is never rounded', async () => {
  const listed = await names('-a', 'probability=[0,0.125,1]', '-a', 'subalgo=unique', '--filter', 'data_type: u8');
  expect(listed.map((name) => name.split(', ')[1])).toEqual([
    'probability: 0.00',
    'probability: 0.125',
    'probability: 1.00',
  ]);
});

test.each([
  ['unique', 'device_select'],
  ['rows', 'topk'],
  ['upper_bound', 'device_binary_search'],
])('-a subalgo=%s makes up no row in other plugins', async (subalgo, algo) => {
  const args = ['-a', `subalgo=${subalgo}`, '--filter', `subalgo: ${subalgo}`];
  expect(await names(...args)).toEqual(await names('--algo', algo, ...args));
});

test("fill has 40 rows, and answers to CCCL's name for its type axis", async () => {
  expect(await names('--algo', 'fill')).toHaveLength(40);
  expect(await names('--algo', 'fill', '-a', 'T{ct}=I32', '-a', 'Elements{io}[pow2]=16')).toEqual([
    'aligned: no, elements: 65536, type: i32',
    'aligned: yes, elements: 65536, type: i32',
  ]);
});

test.each([
  ['probability=50', 'probability is from 0 to 1, not 50'],
  ['elements=1.5', 'elements is a whole number from 1 up, not 1.5'],
  ['percent=300', 'percent is a whole number from 0 to 100, not 300'],
  ['entropy=50', 'entropy is one of 0, 100, 81, 54, 34, 20, not 50'],
  ['max_segment_length=0', 'max_segment_length is a whole number from 1 to 16777216, not 0'],
  ['segment_count=0.5', 'segment_count is a whole number from 1 to 16777216, not 0.5'],
  ['k=medium', 'k is small_ or large_ and natural or adversarial, or a whole number'],
  ['row_length=0', 'row_length is a whole number from 1'],
  ['needles_percent=0', 'needles_percent is a whole number from 1 to 100, not 0'],
  ['bins=0', 'are whole numbers with a product from 1'],
  ['input_order=reversed', 'input_order is one of random, clustered, sorted, not reversed'],
  ['percent_in_a=101', 'percent_in_a is from 0 to 100, not 101'],
  ['aligned=maybe', 'aligned is yes or no, not maybe'],
])('-a %s is refused as bad usage', async (axis, message) => {
  expect(await inProcess(['list', '-a', axis])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});

const sample = [
  'type: half, probability: 0.05, subalgo: predicate',
  'custom<i32,f64>, probability: 0.25, subalgo: predicate',
  'data_type: i8, flag_type: i128, probability: 0.75',
  'data_type: f64, probability: 0.50, subalgo: unique',
  'huge.*0.50, subalgo: (flag|predicate$|unique_by_key)',
].join('|');

test('rows of each algorithm are verified at an odd size, and declare the bytes that they must move', async () => {
  const { specializations: rows, failed } = await runPlugin(deviceSelect, [sample], { size: 300_007 });
  expect([rows.length, failed]).toEqual([7, []]);
  expect(rows.every((row) => row.verified)).toBe(true);

  const bytesOf = (pattern, itemBytes) => {
    const row = rows.find(({ name }) => pattern.test(name));
    return { read: row.bytes_read, items: row.items, kept: (row.bytes_written - 4) / itemBytes };
  };
  const small = bytesOf(/i8.*i128/, 1);
  expect(small.read).toBe(17 * small.items);
  expect(small.kept / small.items).toBeCloseTo(0.75, 2);
  const flagged = bytesOf(/huge.*flag$/, 1024);
  expect(flagged.read).toBe(flagged.items + 1024 * flagged.kept);
  const tested = bytesOf(/huge.*predicate$/, 1024);
  expect(tested.read).toBe(8 * (tested.items - tested.kept) + 1024 * tested.kept);
});

test('every predicate_iterator form is verified, and a predicated write declares only what it writes', async () => {
  const { specializations: rows, failed } = await runPlugin(predicateIterator, ['percent: 25'], { size: 200_003 });
  expect([rows.length, failed]).toEqual([21, []]);
  for (const { name, verified, bytes_read, bytes_written } of rows) {
    expect(verified).toBe(true);
    expect(bytes_written / bytes_read).toBeCloseTo(name.endsWith('write_predicate') ? 0.25 : 1, 1);
  }
});

test('a fill is verified, or skipped for the size that the user gave', async () => {
  const { specializations, skipped, failed } = await runPlugin(fill, ['type: i16'], { size: 2 ** 21 });
  expect([specializations.filter((row) => row.verified).length, skipped.length, failed]).toEqual([4, 6, []]);
  expect(skipped[0].reason).toContain('exceed --size');
});

test('reduce has 12 rows and scan 18, and they are verified at an odd size', async () => {
  expect([await names('--algo', 'device_reduce'), await names('--algo', 'device_scan')]).toMatchObject([
    { length: 12 },
    { length: 18 },
  ]);
  for (const [plugin, filter] of [
    [deviceReduce, ': (half|u128|custom)'],
    [deviceScan, 'false.*(half|i16)|true.*custom'],
  ]) {
    const { specializations: rows, failed } = await runPlugin(plugin, [filter], { size: 100_003 });
    expect([rows.filter((row) => row.verified).length, failed]).toEqual([3, []]);
  }
});

test('a row is verified on a device without immediates, whose parameters go through the queue', async () => {
  const executor = new Executor(await plainDevice(), { quick: true, size: 100_003, filters: ['key_type: u32'] });
  expect(await executor.use(deviceReduce).run()).toMatchObject({ specializations: [{ verified: true }], failed: [] });
});

test('sort has 22 rows, which are verified at an odd size', async () => {
  expect(await names('--algo', 'device_radix_sort')).toHaveLength(22);
  const filters = someOf(['half, value_type: empty', 'i64, value_type: f64'], 1, 2);
  const { specializations: rows, failed } = await runPlugin(deviceRadixSort, [filters.join('|')], { size: 4003 });
  expect([rows.filter((row) => row.verified).length, failed]).toEqual([filters.length, []]);
});

test.each([
  ['merge', 23, 'key_type: u32, percent_in_a: 99'],
  ['merge-sort', 22, 'entropy: (0|20)'],
  ['partition', 80, 'custom.*0.25'],
  ['run-length-encode', 20, 'f64'],
  ['reduce-by-key', 60, 'key_type: i64.*half'],
  ['scan-by-key', 62, 'true.*length: (16|4096), value_type: half'],
  ['segmented-reduce', 53, 'u32.*count: 10000$'],
  ['binary-search', 30, 'key_type: i8'],
  ['adjacent-difference', 24, 'half'],
  ['histogram', 173, 'bins: 10000, (entropy: 54.*half|subalgo: range.*i16)'],
])('%s has %i rows, which are verified at an odd size', async (name, count, filter) => {
  const { default: plugin } = await import(`../../plugins/device-${name}/index.ts`);
  expect(await names('--algo', `device_${name.replaceAll('-', '_')}`)).toHaveLength(count);
  const { specializations: rows, failed } = await runPlugin(plugin, [filter], { size: 50_003 });
  expect([rows.filter((row) => row.verified).length, failed]).toEqual([2, []]);
});

test('the segmented sorts have 46 rows, which are verified at a size that cuts their segments short', async () => {
  const { default: plugin } = await import('../../plugins/device-segmented-sort/index.ts');
  expect(await names('--filter', 'device_segmented_radix_sort_(keys|pairs)')).toHaveLength(46);
  const filter = 'pairs/key_type: i32, (lengths|segment_count: 10, segment_length: 3000,)';
  const { specializations: rows, failed } = await runPlugin(plugin, [filter], { size: 50_003 });
  expect([rows.map(({ verified, items }) => verified && items), failed]).toEqual([[12_500, 12_500], []]);
});

test('gather and scatter have 16 rows each, which are verified at an odd size', async () => {
  expect(await names('--algo', 'device_gather', '--algo', 'device_scatter')).toHaveLength(32);
  const { specializations: rows, failed } = await runPlugin(deviceGather, ['index_type: i64|i8.*clustered'], {
    size: 50_003,
  });
  expect([rows.filter((row) => row.verified).length, failed]).toEqual([4, []]);
});

test('top k has 38 rows, which are verified at an odd size', async () => {
  const { default: plugin } = await import('../../plugins/device-topk/index.ts');
  expect(await names('--algo', 'topk')).toHaveLength(38);
  const { specializations: rows, failed } = await runPlugin(plugin, ['large_adversarial|row_length: 64'], {
    size: 4003,
  });
  expect([rows.filter((row) => row.verified).length, failed]).toEqual([2, []]);
});

test('-a reaches the pairs of types that a thinned product leaves out', async () => {
  const byKey = (...axes) => names('--algo', 'device_reduce_by_key', ...axes.flatMap((axis) => ['-a', axis]));
  expect(await byKey('max_segment_length=7')).toHaveLength(30);
  expect(await byKey('max_segment_length=7', 'key_type=half')).toHaveLength(10);
  expect(await byKey('max_segment_length=7', 'key_type=half', 'value_type=i128')).toEqual([
    'key_type: half, max_segment_length: 7, value_type: i128',
  ]);
});

test('the runs of keys have the lengths that the axis names', async () => {
  const { default: plugin } = await import('../../plugins/device-run-length-encode/index.ts');
  const { specializations: rows } = await runPlugin(plugin, ['key_type: u32'], { size: 2 ** 20 });
  const [short, long] = rows.map(({ items, bytes_written }) => items / ((bytes_written - 4) / 8));
  expect(short / 5.5).toBeCloseTo(1, 1);
  expect(long / 500.5).toBeCloseTo(1, 0.8);
});
