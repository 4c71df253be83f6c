/** An algorithm's arguments, as the manual names them. */
export interface Signature {
  /** A `k` among them is a number. */
  readonly iterators: readonly string[];
  /** What comes between the iterators and the options. */
  readonly values?: readonly string[];
  /** Its options, besides those of every algorithm. */
  readonly options?: readonly string[];
}

const search = {
  iterators: ['first', 'last', 'needlesFirst', 'needlesLast', 'output'],
  options: ['less', 'descending'],
};

const signatures = {
  fill: { iterators: ['first', 'last'], values: ['value'] },
  fillN: { iterators: ['first'], values: ['count', 'value'] },
  transform: { iterators: ['first', 'last', 'output'], values: ['mapping'] },
  gather: { iterators: ['indicesFirst', 'indicesLast', 'valuesFirst', 'valuesLast', 'output'] },
  scatter: { iterators: ['first', 'last', 'indices', 'outputFirst', 'outputLast'] },
  selectIf: { iterators: ['first', 'last', 'output', 'count'], values: ['predicate'] },
  selectFlagged: { iterators: ['first', 'last', 'flags', 'output', 'count'] },
  selectFlaggedIf: { iterators: ['first', 'last', 'flags', 'output', 'count'], values: ['predicate'] },
  unique: { iterators: ['first', 'last', 'output', 'count'], options: ['equal'] },
  uniqueByKey: { iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput', 'count'], options: ['equal'] },
  reduce: { iterators: ['first', 'last', 'output'], values: ['operator'], options: ['initial'] },
  argMin: { iterators: ['first', 'last', 'valueOutput', 'indexOutput'] },
  argMax: { iterators: ['first', 'last', 'valueOutput', 'indexOutput'] },
  inclusiveScan: { iterators: ['first', 'last', 'output'], values: ['operator'], options: ['initial'] },
  exclusiveScan: { iterators: ['first', 'last', 'output'], values: ['operator'], options: ['initial'] },
  sort: { iterators: ['first', 'last', 'output'], options: ['descending', 'less', 'bits'] },
  sortPairs: {
    iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput'],
    options: ['descending', 'less', 'bits'],
  },
  merge: { iterators: ['firstA', 'lastA', 'firstB', 'lastB', 'output'], options: ['descending', 'less'] },
  mergePairs: {
    iterators: ['firstA', 'lastA', 'valuesA', 'firstB', 'lastB', 'valuesB', 'keysOutput', 'valuesOutput'],
    options: ['descending', 'less'],
  },
  topK: { iterators: ['first', 'last', 'k', 'keysOutput', 'indicesOutput'], options: ['rowLength', 'smallest'] },
  partitionIf: { iterators: ['first', 'last', 'kept', 'rejected', 'count'], values: ['predicate'] },
  partitionFlagged: { iterators: ['first', 'last', 'flags', 'kept', 'rejected', 'count'] },
  runLengthEncode: { iterators: ['first', 'last', 'keysOutput', 'lengthsOutput', 'count'], options: ['equal'] },
  reduceByKey: {
    iterators: ['first', 'last', 'values', 'keysOutput', 'valuesOutput', 'count'],
    values: ['operator'],
    options: ['equal'],
  },
  inclusiveScanByKey: {
    iterators: ['first', 'last', 'values', 'output'],
    values: ['operator'],
    options: ['equal', 'initial'],
  },
  exclusiveScanByKey: {
    iterators: ['first', 'last', 'values', 'output'],
    values: ['operator'],
    options: ['equal', 'initial'],
  },
  segmentedReduce: {
    iterators: ['first', 'last', 'offsetsFirst', 'offsetsLast', 'output'],
    values: ['operator'],
    options: ['initial'],
  },
  adjacentDifference: { iterators: ['first', 'last', 'output'], values: ['operator'] },
  lowerBound: search,
  upperBound: search,
  segmentedSort: { iterators: ['first', 'last', 'offsetsFirst', 'offsetsLast', 'output'], options: ['descending'] },
  segmentedSortPairs: {
    iterators: ['first', 'last', 'values', 'offsetsFirst', 'offsetsLast', 'keysOutput', 'valuesOutput'],
    options: ['descending'],
  },
  histogramEven: { iterators: ['first', 'last', 'binsFirst', 'binsLast'], values: ['lower', 'upper'] },
  histogramRange: { iterators: ['first', 'last', 'binsFirst', 'binsLast'], values: ['edges'] },
} satisfies Record<string, Signature>;

export type AlgorithmName = keyof typeof signatures;
export const SIGNATURES: Readonly<Record<AlgorithmName, Signature>> = signatures;
