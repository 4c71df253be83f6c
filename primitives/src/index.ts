export type { Ordering } from './block/order.js';
export { adjacentDifference } from './device/adjacent-difference/index.js';
export { exclusiveScanByKey, inclusiveScanByKey, reduceByKey, runLengthEncode } from './device/by-key/index.js';
export { fill, fillN } from './device/fill/index.js';
export { fillTuning } from './device/fill/on-device.js';
export { gather, scatter } from './device/gather/index.js';
export { histogramEven, histogramRange } from './device/histogram/index.js';
export { merge, mergePairs } from './device/merge/index.js';
export { partitionFlagged, partitionIf } from './device/partition/index.js';
export { argMax, argMin, reduce } from './device/reduce/index.js';
export { exclusiveScan, inclusiveScan } from './device/scan/index.js';
export { lowerBound, upperBound } from './device/search/index.js';
export { segmentedReduce } from './device/segmented-reduce/index.js';
export { segmentedSort, segmentedSortPairs } from './device/segmented-sort/index.js';
export { selectFlagged, selectFlaggedIf, selectIf, unique, uniqueByKey } from './device/select/index.js';
export { selectTuning } from './device/select/tuning.js';
export { sort, sortPairs } from './device/sort/index.js';
export { mergeSort, mergeSortPairs } from './device/sort/merge-sort.js';
export { topK } from './device/top-k/index.js';
export { transform } from './device/transform/index.js';
export * from './elements/index.js';
export { permutationIterator, predicateIterator, transformIterator } from './fusion/iterators.js';
export {
  constantIterator,
  countingIterator,
  discardIterator,
  type ElementIterator,
  retag,
  zipIterator,
} from './iterators/iterators.js';
export { boundingBox, type Combiner, maximum, minimum, sum } from './iterators/monoids.js';
export { type Equality, lessThan, type Mapping, nonZero, plus, type Predicate } from './iterators/operators.js';
export type { System } from './iterators/system.js';
export { precompile } from './launch/precompile.js';
export { Workspace } from './launch/workspace.js';
export { DeviceVector } from './vectors/device-vector.js';
export { HostVector } from './vectors/host-vector.js';
export { declareArray } from './vectors/in-kernel.js';
