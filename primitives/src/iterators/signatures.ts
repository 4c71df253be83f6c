/** Each algorithm's options, besides those that all take. Every page has this, to say where a stray option belongs. */
const options = {
  fill: [],
  fillN: [],
  transform: [],
  gather: [],
  scatter: [],
  selectIf: [],
  selectFlagged: [],
  selectFlaggedIf: [],
  unique: ['equal'],
  uniqueByKey: ['equal'],
  reduce: ['initial'],
  argMin: [],
  argMax: [],
  inclusiveScan: ['initial'],
  exclusiveScan: ['initial'],
  sort: ['descending', 'less', 'bits'],
  sortPairs: ['descending', 'less', 'bits'],
  mergeSort: ['descending', 'less'],
  mergeSortPairs: ['descending', 'less'],
  merge: ['descending', 'less'],
  mergePairs: ['descending', 'less'],
  topK: ['rowLength', 'smallest'],
  partitionIf: [],
  partitionFlagged: [],
  runLengthEncode: ['equal'],
  reduceByKey: ['equal'],
  inclusiveScanByKey: ['equal', 'initial'],
  exclusiveScanByKey: ['equal', 'initial'],
  segmentedReduce: ['initial'],
  adjacentDifference: [],
  lowerBound: ['less', 'descending'],
  upperBound: ['less', 'descending'],
  segmentedSort: ['descending'],
  segmentedSortPairs: ['descending'],
  histogramEven: [],
  histogramRange: [],
};

export type AlgorithmName = keyof typeof options;
export const OWN_OPTIONS: Readonly<Record<AlgorithmName, readonly string[]>> = options;

/** An algorithm's arguments, as the manual names them. Each is an export, so that a page has only those it calls. */
export interface Signature {
  readonly name: AlgorithmName;
  /** A `k` among them is a number. */
  readonly iterators: readonly string[];
  /** What comes between the iterators and the options. */
  readonly values?: readonly string[];
}

export const fill: Signature = { name: 'fill', iterators: ['first', 'last'], values: ['value'] };
export const fillN: Signature = { name: 'fillN', iterators: ['first'], values: ['count', 'value'] };
export const transform: Signature = { name: 'transform', iterators: ['first', 'last', 'output'], values: ['mapping'] };
export const gather: Signature = {
  name: 'gather',
  iterators: ['indicesFirst', 'indicesLast', 'valuesFirst', 'valuesLast', 'output'],
};
export const scatter: Signature = {
  name: 'scatter',
  iterators: ['first', 'last', 'indices', 'outputFirst', 'outputLast'],
};
export const selectIf: Signature = {
  name: 'selectIf',
  iterators: ['first', 'last', 'output', 'count'],
  values: ['predicate'],
};
export const selectFlagged: Signature = {
  name: 'selectFlagged',
  iterators: ['first', 'last', 'flags', 'output', 'count'],
};
export const selectFlaggedIf: Signature = {
  name: 'selectFlaggedIf',
  iterators: ['first', 'last', 'flags', 'output', 'count'],
  values: ['predicate'],
};
export const unique: Signature = { name: 'unique', iterators: ['first', 'last', 'output', 'count'] };
export const uniqueByKey: Signature = {
  name: 'uniqueByKey',
  iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput', 'count'],
};
export const reduce: Signature = { name: 'reduce', iterators: ['first', 'last', 'output'], values: ['operator'] };
export const argMin: Signature = { name: 'argMin', iterators: ['first', 'last', 'valueOutput', 'indexOutput'] };
export const argMax: Signature = { name: 'argMax', iterators: ['first', 'last', 'valueOutput', 'indexOutput'] };
export const inclusiveScan: Signature = {
  name: 'inclusiveScan',
  iterators: ['first', 'last', 'output'],
  values: ['operator'],
};
export const exclusiveScan: Signature = {
  name: 'exclusiveScan',
  iterators: ['first', 'last', 'output'],
  values: ['operator'],
};
export const sort: Signature = { name: 'sort', iterators: ['first', 'last', 'output'] };
export const sortPairs: Signature = {
  name: 'sortPairs',
  iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput'],
};
export const mergeSort: Signature = { name: 'mergeSort', iterators: ['first', 'last', 'output'] };
export const mergeSortPairs: Signature = {
  name: 'mergeSortPairs',
  iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput'],
};
export const merge: Signature = { name: 'merge', iterators: ['firstA', 'lastA', 'firstB', 'lastB', 'output'] };
export const mergePairs: Signature = {
  name: 'mergePairs',
  iterators: ['firstA', 'lastA', 'valuesA', 'firstB', 'lastB', 'valuesB', 'keysOutput', 'valuesOutput'],
};
export const topK: Signature = { name: 'topK', iterators: ['first', 'last', 'k', 'keysOutput', 'indicesOutput'] };
export const partitionIf: Signature = {
  name: 'partitionIf',
  iterators: ['first', 'last', 'kept', 'rejected', 'count'],
  values: ['predicate'],
};
export const partitionFlagged: Signature = {
  name: 'partitionFlagged',
  iterators: ['first', 'last', 'flags', 'kept', 'rejected', 'count'],
};
export const runLengthEncode: Signature = {
  name: 'runLengthEncode',
  iterators: ['first', 'last', 'keysOutput', 'lengthsOutput', 'count'],
};
export const reduceByKey: Signature = {
  name: 'reduceByKey',
  iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput', 'count'],
  values: ['operator'],
};
export const inclusiveScanByKey: Signature = {
  name: 'inclusiveScanByKey',
  iterators: ['first', 'last', 'values', 'output'],
  values: ['operator'],
};
export const exclusiveScanByKey: Signature = {
  name: 'exclusiveScanByKey',
  iterators: ['first', 'last', 'values', 'output'],
  values: ['operator'],
};
export const segmentedReduce: Signature = {
  name: 'segmentedReduce',
  iterators: ['first', 'last', 'offsetsFirst', 'offsetsLast', 'output'],
  values: ['operator'],
};
export const adjacentDifference: Signature = {
  name: 'adjacentDifference',
  iterators: ['first', 'last', 'output'],
  values: ['operator'],
};
export const lowerBound: Signature = {
  name: 'lowerBound',
  iterators: ['first', 'last', 'needlesFirst', 'needlesLast', 'output'],
};
export const upperBound: Signature = {
  name: 'upperBound',
  iterators: ['first', 'last', 'needlesFirst', 'needlesLast', 'output'],
};
export const segmentedSort: Signature = {
  name: 'segmentedSort',
  iterators: ['first', 'last', 'offsetsFirst', 'offsetsLast', 'output'],
};
export const segmentedSortPairs: Signature = {
  name: 'segmentedSortPairs',
  iterators: ['first', 'last', 'values', 'offsetsFirst', 'offsetsLast', 'keysOutput', 'valuesOutput'],
};
export const histogramEven: Signature = {
  name: 'histogramEven',
  iterators: ['first', 'last', 'binsFirst', 'binsLast'],
  values: ['lower', 'upper'],
};
export const histogramRange: Signature = {
  name: 'histogramRange',
  iterators: ['first', 'last', 'binsFirst', 'binsLast'],
  values: ['edges'],
};
