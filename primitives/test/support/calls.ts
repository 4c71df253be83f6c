// One call of each algorithm, and of each way in which one goes to work, on vectors of any length and from any start.
import * as library from '@primbench/primitives';

const { countingIterator, discardIterator, u32 } = library;
const deterministic = (options) => ({ ...options, deterministic: true });

/**
 * Each gets `range`, which is the stream and its input, and the `options`. `next(type)` gives a start in a further vector,
 * which has the input's type unless another is named.
 */
export const CALLS = {
  fill: ({ range, options }) => library.fill(...range, 7, options),
  fillN: ({ range: [stream, first], length, options }) => library.fillN(stream, first, length, 7, options),
  transform: ({ range, next, options }) => library.transform(...range, next(), '2 * x', options),
  'transform by an operator that reads': ({ range, next, options }) =>
    library.transform(...range, next(), { wgsl: 'x + others(1)', reads: { others: next() } }, options),
  gather: ({ range: [stream, ...values], next, length, options }) => {
    const indices = next(u32);
    library.gather(stream, indices, indices.plus(length), ...values, next(), options);
  },
  'scatter, deterministic': ({ range, next, length, options }) => {
    const output = next();
    library.scatter(...range, next(u32), output, output.plus(length), deterministic(options));
  },
  'reduce through a permutation': ({ range: [stream, values], next, length, options }) => {
    const first = library.permutationIterator(values, next(u32));
    library.reduce(stream, first, first.plus(length), next(), undefined, options);
  },
  reduce: ({ range, next, options }) => library.reduce(...range, next(), undefined, options),
  argMin: ({ range, next, options }) => library.argMin(...range, next(), next(u32), options),
  argMax: ({ range, next, options }) => library.argMax(...range, next(), next(u32), options),
  inclusiveScan: ({ range, next, options }) => library.inclusiveScan(...range, next(), undefined, options),
  'inclusiveScan in place': ({ range, options }) => library.inclusiveScan(...range, range[1], undefined, options),
  'exclusiveScan, deterministic': ({ range, next, options }) =>
    library.exclusiveScan(...range, next(), undefined, deterministic(options)),
  selectIf: ({ range, next, options }) => library.selectIf(...range, next(), next(u32), 'x < 2', options),
  'selectIf in place': ({ range, next, options }) => library.selectIf(...range, range[1], next(u32), 'x < 2', options),
  selectFlagged: ({ range, next, options }) =>
    library.selectFlagged(...range, next(library.u8), next(), next(u32), options),
  selectFlaggedIf: ({ range, next, options }) =>
    library.selectFlaggedIf(...range, next(), next(), next(u32), 'x < 2', options),
  unique: ({ range, next, options }) => library.unique(...range, next(), next(u32), options),
  uniqueByKey: ({ range, next, options }) => library.uniqueByKey(...range, next(), next(), next(), next(u32), options),
  partitionIf: ({ range, next, options }) => library.partitionIf(...range, next(), next(), next(u32), 'x < 2', options),
  partitionFlagged: ({ range, next, options }) =>
    library.partitionFlagged(...range, next(), next(), next(), next(u32), options),
  sort: ({ range, next, options }) => library.sort(...range, next(), options),
  sortPairs: ({ range, next, options }) => library.sortPairs(...range, next(), next(), next(), options),
  'sortPairs of indices': ({ range, next, options }) =>
    library.sortPairs(...range, countingIterator(u32), discardIterator(), next(u32), options),
  runLengthEncode: ({ range, next, options }) =>
    library.runLengthEncode(...range, next(), next(u32), next(u32), options),
  reduceByKey: ({ range, next, options }) =>
    library.reduceByKey(...range, next(), next(), next(), next(u32), undefined, options),
  'reduceByKey, deterministic': ({ range, next, options }) =>
    library.reduceByKey(...range, next(), next(), next(), next(u32), undefined, deterministic(options)),
  inclusiveScanByKey: ({ range, next, options }) =>
    library.inclusiveScanByKey(...range, next(), next(), undefined, options),
  'exclusiveScanByKey, deterministic': ({ range, next, options }) =>
    library.exclusiveScanByKey(...range, next(), next(), undefined, deterministic(options)),
  segmentedReduce: ({ range, next, length, segments, options }) => {
    const step = Math.floor(length / segments);
    const stride = { wgsl: 'x * step', constants: { step: [u32, step] } };
    const offsets = library.transformIterator(countingIterator(u32), stride);
    library.segmentedReduce(...range, offsets, offsets.plus(segments + 1), next(), undefined, options);
  },
  histogramEven: ({ range, next, options }) => {
    const bins = next(u32);
    library.histogramEven(...range, bins, bins.plus(4), 0, 4, options);
  },
  histogramRange: ({ range, next, options }) => {
    const bins = next(u32);
    library.histogramRange(...range, bins, bins.plus(4), countingIterator(range[1].type), options);
  },
};

/** Gives the vectors of a call, which `make(type)` makes as it first asks for them, and a function that makes the call. */
export function repeatable(name, type, make, options = {}) {
  const vectors = [];
  function call(stream, length, startOf: (vector: number) => number = () => 0, segments = Math.ceil(length / 3) || 1) {
    let at = 0;
    const next = (own = type) => (vectors[at] ??= make(own)).begin().plus(startOf(at++));
    const first = next();
    CALLS[name]({ range: [stream, first, first.plus(length)], next, length, segments, options });
  }
  return { vectors, call };
}
