// The built-in plugins, on a library that is made to go wrong.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import deviceAdjacentDifference from '../../plugins/device-adjacent-difference/index.js';
import deviceBinarySearch from '../../plugins/device-binary-search/index.js';
import deviceGather from '../../plugins/device-gather/index.js';
import deviceHistogram from '../../plugins/device-histogram/index.js';
import deviceMergeSort from '../../plugins/device-merge-sort/index.js';
import deviceMerge from '../../plugins/device-merge/index.js';
import devicePartition from '../../plugins/device-partition/index.js';
import deviceRadixSort from '../../plugins/device-radix-sort/index.js';
import deviceReduceByKey from '../../plugins/device-reduce-by-key/index.js';
import deviceReduce from '../../plugins/device-reduce/index.js';
import deviceRunLengthEncode from '../../plugins/device-run-length-encode/index.js';
import deviceScanByKey from '../../plugins/device-scan-by-key/index.js';
import deviceScan from '../../plugins/device-scan/index.js';
import deviceSegmentedReduce from '../../plugins/device-segmented-reduce/index.js';
import deviceSegmentedSort from '../../plugins/device-segmented-sort/index.js';
import deviceSelect from '../../plugins/device-select/index.js';
import deviceTopK from '../../plugins/device-topk/index.js';
import fillPlugin from '../../plugins/fill/index.js';
import predicateIterator from '../../plugins/predicate-iterator/index.js';
import * as real from '../../primitives/src/index.js';
import { runPlugin } from '../support/built-ins.js';

const fault = vi.hoisted(() => ({ instead: undefined }));

vi.mock('primbench/primitives', async (original) => {
  const library = await original();
  const replaceable =
    (name) =>
    (...args) => {
      const { instead } = fault;
      fault.instead = undefined;
      try {
        return instead && (name !== 'transform' || 'encoder' in args[0])
          ? instead(() => library[name](...args), ...args)
          : library[name](...args);
      } finally {
        fault.instead = instead;
      }
    };
  const names = ['fill', 'transform', 'selectFlagged', 'uniqueByKey', 'reduce', 'inclusiveScan', 'sortPairs'];
  names.push('topK');
  names.push('upperBound', 'adjacentDifference');
  names.push('segmentedSortPairs', 'gather', 'scatter', 'mergePairs');
  names.push('partitionIf', 'runLengthEncode', 'reduceByKey', 'exclusiveScanByKey', 'segmentedReduce', 'histogramEven');
  return { ...library, ...Object.fromEntries(names.map((name) => [name, replaceable(name)])) };
});

beforeEach(() => void (fault.instead = undefined));

async function reasonFor(plugin, filter, instead, settings = { size: 40_004 }) {
  fault.instead = instead;
  const { specializations, failed } = await runPlugin(plugin, [filter], settings);
  expect([specializations.length, failed.length]).toEqual([0, 1]);
  return failed[0].reason;
}

/** Rewrites the items at `first` in the order `order`. */
function permute(stream, first, order) {
  const spare = new real.DeviceVector(first.sequence.vector.device, first.type, order.length);
  order.forEach((from, to) => real.transform(stream, first.plus(from), first.plus(from + 1), spare.begin().plus(to)));
  real.transform(stream, spare.begin(), spare.end(), first);
}

describe.each([
  { row: 'data_type: i32, flag_type: i8, probability: 0.50, subalgo: flag', itemBytes: 4, label: 'output', at: [4, 5] },
  {
    row: 'key_type: i8, probability: 0.25, subalgo: unique_by_key, value_type: i64',
    itemBytes: 9,
    label: 'values',
    at: [5, 6],
  },
])('the check of $row', async ({ row, itemBytes, label, at }) => {
  const [honest] = (await runPlugin(deviceSelect, [row], { size: 40_004 })).specializations;
  const kept = (honest.bytes_written - 4) / itemBytes;
  const after = (spoil) =>
    reasonFor(deviceSelect, row, (call, ...args) => {
      call();
      spoil(args[0], args[at[0]], args[at[1]]);
    });

  test('passes the real kernel', () => expect(honest.verified).toBe(true));

  test('catches a dropped element near the end', async () => {
    expect(await after((stream, output) => permute(stream, output.plus(kept - 3), [1, 2, 2]))).toContain(
      `${label}[${kept - 3}] is`,
    );
  });

  test('catches two swapped elements at the end', async () => {
    expect(await after((stream, output) => permute(stream, output.plus(kept - 2), [1, 0]))).toContain(
      `${label}[${kept - 2}] is`,
    );
  });

  test('catches a corrupted last element, and gives both values', async () => {
    const reason = await after((stream, output) => real.fillN(stream, output.plus(kept - 1), 1, 123456));
    expect(reason).toMatch(new RegExp(`${label}\\[${kept - 1}\\] is 123456n?, expected -?\\d+`));
  });

  test('catches a write past the count', async () => {
    expect(await after((stream, output) => real.fillN(stream, output.plus(kept), 1, 0))).toContain(
      `Past the count, ${label}[${kept}]`,
    );
  });

  test('catches a wrong count', async () => {
    expect(await after((stream, _, count) => real.fillN(stream, count, 1, kept - 1))).toContain(
      `The count is ${kept - 1}, expected ${kept}`,
    );
  });

  test('catches a kernel that does nothing', async () => {
    expect(await reasonFor(deviceSelect, row, () => {})).toContain('The count is');
  });
});

test.each([
  ['does nothing', 0, 0, 1],
  ['writes the element before the range', -1, 65537, 0],
  ['writes the element after the range', 0, 65537, 65537],
  ['stops one short', 0, 65535, 65536],
])('a fill that %s fails', async (_, shift, count, wrong) => {
  const instead = (call, stream, first) => real.fillN(stream, first.plus(shift), count, 42);
  expect(await reasonFor(fillPlugin, 'aligned: no, elements: 65536, type: i8', instead, {})).toContain(
    `output[${wrong}] is`,
  );
});

test('a predicated write that ignores its predicate fails, and so does a transform that does nothing', async () => {
  const everywhere = (call, stream, first, last, output) =>
    real.transform(stream, first, last, output.sequence.inputs[0].vector.begin());
  const row = 'key_type: i16, percent: 75, subalgo: ';
  expect(await reasonFor(predicateIterator, `${row}write_predicate`, everywhere)).toContain('expected -23131');
  expect(await reasonFor(predicateIterator, `${row}transform`, () => {})).toContain('output[0] is -23131');
});

describe.each([
  ['i8', 1],
  ['i128', 1n << 100n],
  ['half', 2 ** -4],
  ['f32', 512],
  ['f64', 2 ** -20],
])('the checks of the sums of %s', (type, error) => {
  const spoiling = (index) => (call, stream, first, last, output) => {
    call();
    const item = output.plus(index);
    real.transform(stream, item, item.plus(1), item, real.plus(item.type, error));
  };
  const scan = `exclusive: false, value_type: ${type}$`;

  test('catch one item of a scan that is a little off', async () => {
    expect(await reasonFor(deviceScan, scan, spoiling(2400))).toMatch(/output\[2400\] is .*, expected /);
  });

  test('catch a total that is a little off', async () => {
    expect(await reasonFor(deviceReduce, `key_type: ${type}$`, spoiling(0))).toMatch(/The sum is .*, expected /);
  });
});

test('a scan or a reduce that does nothing, or writes past its end, fails', async () => {
  const scan = 'exclusive: false, value_type: f32';
  const beyond = (index) => (call, stream, first, last, output) => (
    call(),
    real.fillN(stream, output.plus(index), 1, 0)
  );
  expect(await reasonFor(deviceScan, scan, () => {})).toContain('output[0] is');
  expect(await reasonFor(deviceScan, scan, beyond(10_001))).toContain('Past the end');
  expect(await reasonFor(deviceReduce, 'key_type: f32', () => {})).toContain('The sum is');
  expect(await reasonFor(deviceReduce, 'key_type: f32', beyond(1))).toContain('Past the end');
});

describe('the check of a sort', () => {
  const row = 'key_type: u8, value_type: u8';
  const reason = (instead) => reasonFor(deviceRadixSort, row, instead, { size: 3001 });
  const isTimed = (first) => 'encoder' in first;
  const after = (spoil) => reason((call, ...args) => (call(), isTimed(args[0]) && spoil(args[0], args[4], args[5])));

  test('catches values of equal keys that have changed places', async () => {
    expect(await after((stream, _, values) => permute(stream, values, [1, 0]))).toMatch(
      /values\[0\] is .* from position/,
    );
  });

  test('catches a lost key, although the keys are in order', async () => {
    expect(await after((stream, keys) => real.fillN(stream, keys, 40, 0))).toMatch(/keys\[\d+\] is 0, expected 1 /);
  });

  test.each([
    ['is not stable', [1, 0]],
    ['loses an item', [0, 0]],
  ])('does not trust an argsort that %s', async (_, order) => {
    const spoiled = (call, ...args) => {
      call();
      const { device } = args[4].sequence.vector;
      const encoder = device.createCommandEncoder();
      permute({ encoder }, args[4], order);
      device.queue.submit([encoder.finish()]);
    };
    expect(await reason(spoiled)).toContain('not their stable order at position 1');
  });
});

describe('the check of a top k', () => {
  const reason = (row, instead) => reasonFor(deviceTopK, row, instead, { size: 4000 });

  test('catches a wrong key, and equal keys whose later one comes first', async () => {
    const spoiled = (call, stream, ...args) => (call(), real.fillN(stream, args[3].plus(89), 1, 2000));
    expect(await reason('row_length: 64', spoiled)).toContain('keys[89] is 2000');
    const swapped = (call, stream, ...args) => (call(), permute(stream, args[4].plus(7), [1, 0]));
    expect(await reason('entropy: 0, k: 50, .*air_topk', swapped)).toContain('keys[8] is 0 with the index 7');
  });

  test('catches results that are in order, but are not the best', async () => {
    const ofHalf = (_, stream, first, last, ...rest) => real.topK(stream, first, first.plus(500), ...rest);
    expect(await reason('/k: 50, .*air_topk', ofHalf)).toContain('The top 50 of row 0 lacks an item');
  });
});

test.each([
  ['merge', deviceMerge, 'i8, percent_in_a: 50, value_type: i8', 8],
  ['merge sort', deviceMergeSort, 'key_type: i8, value_type: i8', 5],
])('the check of a %s catches values of equal keys that have changed places', async (_, plugin, row, values) => {
  const swapped = (call, ...args) => (call(), 'encoder' in args[0] && permute(args[0], args[values], [1, 0]));
  expect(await reasonFor(plugin, row, swapped, { size: 5001 })).toMatch(/values\[0\] is .* from position/);
});

describe('the check of a segmented sort', () => {
  const row = 'pairs/key_type: i32, segment_count: 1000, segment_length: 30,';
  const reason = (instead) => reasonFor(deviceSegmentedSort, row, instead, { size: 4004 });

  test('catches values that have changed places', async () => {
    const swapped = (call, stream, ...args) => (
      call(),
      'encoder' in stream && permute(stream, args[6].plus(999), [1, 0])
    );
    expect(await reason(swapped)).toMatch(/values\[999\] is .* from position/);
  });

  test('does not trust an argsort that ignores the segments', async () => {
    const whole = (call, first, last, values, begin, end, ...rest) => real.sortPairs(first, last, values, ...rest);
    expect(await reason(whole)).toContain('not their stable order');
  });
});

/** Adds one to the element `index` of the call's argument number `argument`. */
const oneMore =
  (argument, index) =>
  (call, ...args) => {
    call();
    const item = args[argument].plus(index);
    real.transform(args[0], item, item.plus(1), item, real.plus(item.type, 1));
  };

test("a partition's check catches rejected items that have changed places", async () => {
  const swapped = (call, stream, ...args) => (call(), permute(stream, args[3].plus(4000), [1, 2, 0]));
  const row = 'i32, probability: 0.50, subalgo: two_way_predicate';
  expect(await reasonFor(devicePartition, row, swapped)).toMatch(/rejected\[400[01]\] is/);
});

test.each([
  ['a length', deviceRunLengthEncode, 'i32, keys_max_length: 10$', oneMore(4, 1700), 'output[1700] is'],
  ['a key of a run', deviceRunLengthEncode, 'i32, keys_max_length: 10$', oneMore(3, 9), 'keys[9] is'],
  ['a total of a run', deviceReduceByKey, 'u32, max_segment_length: 1000', oneMore(5, 3), 'output[3] is'],
  ['a total past the count', deviceReduceByKey, 'u32, max_segment_length: 1000', oneMore(5, 500), 'Past the count'],
  ['a running total', deviceScanByKey, 'true, key_type: u32', oneMore(4, 9999), 'output[9999] is'],
  ['a total of a segment', deviceSegmentedReduce, 'u32, segment_count: 10$', oneMore(5, 9), 'output[9] is'],
  ['a gathered item', deviceGather, 'gather/.*index_type: i64', oneMore(5, 10_000), 'output[10000] is'],
  ['a scattered item', deviceGather, 'scatter/.*index_type: i64', oneMore(4, 7), 'output[7] is'],
  ['a bound', deviceBinarySearch, 'output_type: i64, sorted_needles: false', oneMore(5, 999), 'output[999] is'],
  [
    'a bound past the end',
    deviceBinarySearch,
    'output_type: i64, sorted_needles: true',
    oneMore(5, 1000),
    'Past the end',
  ],
  ['a difference', deviceAdjacentDifference, 'inplace: true.*u32', oneMore(3, 10_000), 'output[10000] is'],
  ['a first item', deviceAdjacentDifference, 'inplace: false.*u32', oneMore(3, 0), 'output[0] is'],
  ['a bin', deviceHistogram, 'bins: 100, entropy: 54.*u32', oneMore(3, 99), 'bins[99] is'],
])('%s that is one too high fails', async (_, plugin, row, instead, reason) => {
  expect(await reasonFor(plugin, row, instead)).toContain(reason);
});
