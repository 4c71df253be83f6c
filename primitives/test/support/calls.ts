// One call of each algorithm, and of each way in which one goes to work, on vectors of any length and from any start.
import * as library from '@primbench/primitives';
import * as host from './on-host.js';

const { countingIterator, discardIterator, u32 } = library;
const deterministic = (options) => ({ ...options, deterministic: true });
const halved = (options, length) => ({ ...options, deviceCount: library.constantIterator(u32, length >> 1) });
const firstHalf = (items) => items.slice(0, items.length >> 1);
/** So short a range takes one dispatch. */
const FEW = 300;
const few = ([stream, first, last]) => [stream, first, first.plus(Math.min(FEW, first.distanceTo(last)))];
/** Makes a short top k take the steps of a long one. */
const EVERY_STEP = { ipt: 2, blocks: 0, alone: 500 };
const segmentsOf = (length) => Math.ceil(length / 3) || 1;

/** Keys that are sorted, whatever the vectors hold. */
const thirds = library.transformIterator(countingIterator(u32), 'x / 3u');

function mergedByThirds(_, x, y) {
  const halves = [firstHalf(x), y.slice(0, x.length - (x.length >> 1))];
  const keys = halves.flatMap((items) => items.map((_, at) => Math.floor(at / 3)));
  return [x, y, host.sortedBy(keys, halves.flat())];
}

/** Searches keys that are sorted whatever the input holds, and yet depend on it. */
function searching(name, config?) {
  const rising = { wgsl: '2u * x.f0 + u32(x.f1 < 2)', result: u32 };
  return {
    call: ({ range: [stream, first], next, length, options }) => {
      const keys = library.transformIterator(library.zipIterator(countingIterator(u32), first), rising);
      const needles = next(u32);
      library[name](stream, keys, keys.plus(length), needles, needles.plus(length), next(u32), { config, ...options });
    },
    writes: (_, x, needles) => {
      const keys = x.map((item, at) => 2 * at + Number(item < 2));
      return [x, needles, needles.map((needle) => host.countBelow(keys, needle + Number(name === 'upperBound')))];
    },
  };
}

/** The first half of the segments are joined into a long one, which leaves all but the last of them empty. */
function unevenOffsets(length, segments) {
  const constants = { step: [u32, Math.floor(length / segments)], joined: [u32, segments >> 1] };
  const offsets = library.transformIterator(countingIterator(u32), { wgsl: 'x * step * u32(x >= joined)', constants });
  return [offsets, offsets.plus(segments + 1)];
}

function sortedUnevenly(keys, values) {
  const count = segmentsOf(keys.length);
  const [ofKeys, ofValues] = [keys, values].map((items) => {
    const segments = host.segments(items, count);
    return [segments.slice(0, count >> 1).flat(), ...segments.slice(count >> 1)];
  });
  const sorted = ofKeys.flatMap((segment, at) => host.sortedBy(segment, ofValues[at]));
  return [...sorted, ...values.slice(sorted.length)];
}

/**
 * A `call` gets `range`, which is the stream and its input, and the `options`. `next(type)` gives a start in a further vector,
 * which has the input's type unless another is named. `writes` gets the type and the items of each vector, in that
 * order, and gives what each must start with afterwards. Those that it leaves out stay as they were.
 */
export const CALLS = {
  fill: {
    call: ({ range, options }) => library.fill(...range, 7, options),
    writes: (type, x) => [x.map(() => type.from(7))],
  },
  fillN: {
    call: ({ range: [stream, first], length, options }) => library.fillN(stream, first, length, 7, options),
    writes: (type, x) => [x.map(() => type.from(7))],
  },
  transform: {
    call: ({ range, next, options }) => library.transform(...range, next(), '2 * x', options),
    writes: (type, x) => [x, x.map((item) => type.add(item, item))],
  },
  'transform by an operator that reads': {
    call: ({ range, next, options }) =>
      library.transform(...range, next(), { wgsl: 'x + others(1)', reads: { others: next() } }, options),
    writes: (type, x, _, others) => [x, x.map((item) => type.add(item, others[1]))],
  },
  gather: {
    call: ({ range: [stream, ...values], next, length, options }) => {
      const indices = next(u32);
      library.gather(stream, indices, indices.plus(length), ...values, next(), options);
    },
    writes: (type, x, indices) => [x, indices, indices.map((index) => x[index] ?? type.from(0))],
  },
  'scatter, deterministic': {
    call: ({ range, next, length, options }) => {
      const output = next();
      library.scatter(...range, next(u32), output, output.plus(length), deterministic(options));
    },
    writes: (_, x, output, indices) => [x, host.scattered(x, indices, output)],
  },
  'reduce through a permutation': {
    call: ({ range: [stream, values], next, length, options }) => {
      const first = library.permutationIterator(values, next(u32));
      library.reduce(stream, first, first.plus(length), next(), undefined, options);
    },
    writes: (type, x, indices) => [
      x,
      indices,
      [
        host.total(
          type,
          indices.map((index) => x[index] ?? type.from(0)),
        ),
      ],
    ],
  },
  reduce: {
    call: ({ range, next, options }) => library.reduce(...range, next(), undefined, options),
    writes: (type, x) => [x, [host.total(type, x)]],
  },
  argMin: {
    call: ({ range, next, options }) => library.argMin(...range, next(), next(u32), options),
    writes: (_, x) => [x, ...host.firstBest(x, (a, b) => a < b)],
  },
  argMax: {
    call: ({ range, next, options }) => library.argMax(...range, next(), next(u32), options),
    writes: (_, x) => [x, ...host.firstBest(x, (a, b) => a > b)],
  },
  inclusiveScan: {
    call: ({ range, next, options }) => library.inclusiveScan(...range, next(), undefined, options),
    writes: (type, x) => [x, host.inclusive(type, x)],
  },
  'inclusiveScan in place': {
    call: ({ range, options }) => library.inclusiveScan(...range, range[1], undefined, options),
    writes: (type, x) => [host.inclusive(type, x)],
  },
  'exclusiveScan, deterministic': {
    call: ({ range, next, options }) => library.exclusiveScan(...range, next(), undefined, deterministic(options)),
    writes: (type, x) => [x, host.exclusive(type, x)],
  },
  selectIf: {
    call: ({ range, next, options }) => library.selectIf(...range, next(), next(u32), 'x < 2', options),
    writes: (_, x) => [x, ...host.counted(x.filter((item) => item < 2))],
  },
  'selectIf in place': {
    call: ({ range, next, options }) => library.selectIf(...range, range[1], next(u32), 'x < 2', options),
    writes: (_, x) => host.counted(x.filter((item) => item < 2)),
  },
  'selectIf with a deviceCount': {
    call: ({ range, next, length, options }) =>
      library.selectIf(...range, next(), next(u32), 'x < 2', halved(options, length)),
    writes: (_, x) => [x, ...host.counted(firstHalf(x).filter((item) => item < 2))],
  },
  selectFlagged: {
    call: ({ range, next, options }) => library.selectFlagged(...range, next(library.u8), next(), next(u32), options),
    writes: (_, x, flags) => [x, flags, ...host.counted(x.filter((_, at) => flags[at]))],
  },
  selectFlaggedIf: {
    call: ({ range, next, options }) => library.selectFlaggedIf(...range, next(), next(), next(u32), 'x < 2', options),
    writes: (_, x, flags) => [x, flags, ...host.counted(x.filter((_, at) => flags[at] < 2))],
  },
  unique: {
    call: ({ range, next, options }) => library.unique(...range, next(), next(u32), options),
    writes: (_, x) => [x, ...host.counted(host.heads(x, x))],
  },
  uniqueByKey: {
    call: ({ range, next, options }) => library.uniqueByKey(...range, next(), next(), next(), next(u32), options),
    writes: (_, x, values) => [x, values, ...host.counted(host.heads(x, x), host.heads(x, values))],
  },
  partitionIf: {
    call: ({ range, next, options }) => library.partitionIf(...range, next(), next(), next(u32), 'x < 2', options),
    writes: (_, x) => [x, ...host.parted(x, (at) => x[at] < 2)],
  },
  partitionFlagged: {
    call: ({ range, next, options }) => library.partitionFlagged(...range, next(), next(), next(), next(u32), options),
    writes: (_, x, flags) => [x, flags, ...host.parted(x, (at) => flags[at])],
  },
  sort: {
    call: ({ range, next, options }) => library.sort(...range, next(), options),
    writes: (_, x) => [x, host.sortedBy(x, x)],
  },
  sortPairs: {
    call: ({ range, next, options }) => library.sortPairs(...range, next(), next(), next(), options),
    writes: (_, x, values) => [x, values, host.sortedBy(x, x), host.sortedBy(x, values)],
  },
  'sortPairs of a few': {
    call: ({ range, next, options }) => library.sortPairs(...few(range), next(), next(), next(), options),
    writes: (_, x, values) => {
      const [keys, own] = [x.slice(0, FEW), values.slice(0, FEW)];
      return [x, values, host.sortedBy(keys, keys), host.sortedBy(keys, own)];
    },
  },
  'sort with a deviceCount': {
    call: ({ range, next, length, options }) => library.sort(...range, next(), halved(options, length)),
    writes: (_, x) => [x, host.sortedBy(firstHalf(x), x)],
  },
  'sortPairs of indices': {
    call: ({ range, next, options }) =>
      library.sortPairs(...range, countingIterator(u32), discardIterator(), next(u32), options),
    writes: (_, x) => [x, host.sortedBy(x, [...x.keys()])],
  },
  mergeSort: {
    call: ({ range, next, options }) => library.mergeSort(...range, next(), options),
    writes: (_, x) => [x, host.sortedBy(x, x)],
  },
  mergeSortPairs: {
    call: ({ range, next, options }) =>
      library.mergeSortPairs(...range, next(), next(), next(), { ...options, less: 'a < b' }),
    writes: (_, x, values) => [x, values, host.sortedBy(x, x), host.sortedBy(x, values)],
  },
  merge: {
    call: ({ range: [stream, first], next, length, options }) => {
      const [a, b] = [first, next()].map((items) => library.zipIterator(thirds, items));
      const [inA, output] = [length >> 1, library.zipIterator(discardIterator(), next())];
      library.merge(stream, a, a.plus(inA), b, b.plus(length - inA), output, { ...options, less: 'a.f0 < b.f0' });
    },
    writes: mergedByThirds,
  },
  mergePairs: {
    call: ({ range: [stream, first], next, length, options }) => {
      const [a, b] = [length >> 1, length - (length >> 1)].map((count) => [thirds, thirds.plus(count)]);
      library.mergePairs(stream, ...a, first, ...b, next(), discardIterator(), next(), options);
    },
    writes: mergedByThirds,
  },
  lowerBound: searching('lowerBound'),
  'upperBound with an index': searching('upperBound', { ipt: 2, top: 3, nps: 1 }),
  adjacentDifference: {
    call: ({ range, next, options }) => library.adjacentDifference(...range, next(), undefined, options),
    writes: (type, x) => [x, host.differences(type, x)],
  },
  'adjacentDifference in place': {
    call: ({ range, options }) => library.adjacentDifference(...range, range[1], undefined, options),
    writes: (type, x) => [host.differences(type, x)],
  },
  topK: {
    call: ({ range, next, length, options }) =>
      library.topK(...range, Math.min(length, 20), next(), next(u32), options),
    writes: (type, x) => [x, ...host.greatest(type, x, Math.min(x.length, 20))],
  },
  'topK of many': {
    call: ({ range, next, length, options }) =>
      library.topK(...range, length >> 3, next(), next(u32), {
        ...options,
        config: { ...EVERY_STEP, ...options.config },
      }),
    writes: (type, x) => [x, ...host.greatest(type, x, x.length >> 3)],
  },
  'topK of long rows': {
    call: ({ range, next, length, options }) =>
      library.topK(...range, Math.min(length, 200), next(), next(u32), { ...options, rowLength: 3000 }),
    writes: (type, x) => [x, ...host.greatest(type, x, Math.min(x.length, 200), 3000)],
  },
  'topK of rows': {
    call: ({ range, next, length, options }) =>
      library.topK(...range, Math.min(length, 3), next(), next(u32), { ...options, rowLength: 100 }),
    writes: (type, x) => [x, ...host.greatest(type, x, Math.min(x.length, 3), 100)],
  },
  runLengthEncode: {
    call: ({ range, next, options }) => library.runLengthEncode(...range, next(), next(u32), next(u32), options),
    writes: (_, x) => [
      x,
      ...host.counted(
        host.heads(x, x),
        host.runs(x, x).map((run) => run.length),
      ),
    ],
  },
  reduceByKey: {
    call: ({ range, next, options }) =>
      library.reduceByKey(...range, next(), next(), next(), next(u32), undefined, options),
    writes: host.reducedByKey,
  },
  'reduceByKey with a deviceCount': {
    call: ({ range, next, length, options }) =>
      library.reduceByKey(...range, next(), next(), next(), next(u32), undefined, halved(options, length)),
    writes: (type, x, values) => host.reducedByKey(type, firstHalf(x), values),
  },
  'reduceByKey, deterministic': {
    call: ({ range, next, options }) =>
      library.reduceByKey(...range, next(), next(), next(), next(u32), undefined, deterministic(options)),
    writes: host.reducedByKey,
  },
  inclusiveScanByKey: {
    call: ({ range, next, options }) => library.inclusiveScanByKey(...range, next(), next(), undefined, options),
    writes: (type, x, values) => [x, values, host.runs(x, values).flatMap((run) => host.inclusive(type, run))],
  },
  'exclusiveScanByKey, deterministic': {
    call: ({ range, next, options }) =>
      library.exclusiveScanByKey(...range, next(), next(), undefined, deterministic(options)),
    writes: (type, x, values) => [x, values, host.runs(x, values).flatMap((run) => host.exclusive(type, run))],
  },
  segmentedReduce: {
    call: ({ range, next, length, segments, options }) => {
      const step = Math.floor(length / segments);
      const stride = { wgsl: 'x * step', constants: { step: [u32, step] } };
      const offsets = library.transformIterator(countingIterator(u32), stride);
      library.segmentedReduce(...range, offsets, offsets.plus(segments + 1), next(), undefined, options);
    },
    writes: (type, x) => [x, host.segments(x, segmentsOf(x.length)).map((items) => host.total(type, items))],
  },
  segmentedSort: {
    call: ({ range, length, segments, options }) =>
      library.segmentedSort(...range, ...unevenOffsets(length, segments), range[1], options),
    writes: (_, x) => [sortedUnevenly(x, x)],
  },
  segmentedSortPairs: {
    call: ({ range, next, length, segments, options }) =>
      library.segmentedSortPairs(...range, next(), ...unevenOffsets(length, segments), next(), next(), options),
    writes: (_, x, values) => [x, values, sortedUnevenly(x, x), sortedUnevenly(x, values)],
  },
  'histogramEven of a few': {
    call: ({ range, next, options }) => {
      const bins = next(u32);
      library.histogramEven(...few(range), bins, bins.plus(4), 0, 4, options);
    },
    writes: (_, x) => [x, host.counts(x.slice(0, FEW), 4)],
  },
  histogramEven: {
    call: ({ range, next, options }) => {
      const bins = next(u32);
      library.histogramEven(...range, bins, bins.plus(4), 0, 4, options);
    },
    writes: (_, x) => [x, host.counts(x, 4)],
  },
  histogramRange: {
    call: ({ range, next, options }) => {
      const bins = next(u32);
      library.histogramRange(...range, bins, bins.plus(4), countingIterator(range[1].type), options);
    },
    writes: (_, x) => [x, host.counts(x, 4)],
  },
};

/** Gives the vectors of a call, which `make(type)` makes as it first asks for them, and a function that makes the call. */
export function repeatable(name, type, make, options = {}) {
  const vectors = [];
  function call(stream, length, startOf: (vector: number) => number = () => 0, segments = segmentsOf(length)) {
    let at = 0;
    const next = (own = type) => (vectors[at] ??= make(own)).begin().plus(startOf(at++));
    const first = next();
    CALLS[name].call({ range: [stream, first, first.plus(length)], next, length, segments, options });
  }
  return { vectors, call };
}
