export type AlgorithmName =
  | 'fill'
  | 'fillN'
  | 'transform'
  | 'selectIf'
  | 'selectFlagged'
  | 'selectFlaggedIf'
  | 'unique'
  | 'uniqueByKey'
  | 'reduce'
  | 'argMin'
  | 'argMax'
  | 'inclusiveScan'
  | 'exclusiveScan'
  | 'sort'
  | 'sortPairs'
  | 'partitionIf'
  | 'partitionFlagged'
  | 'runLengthEncode'
  | 'reduceByKey'
  | 'inclusiveScanByKey'
  | 'exclusiveScanByKey'
  | 'segmentedReduce'
  | 'histogramEven'
  | 'histogramRange';

/** Your own versions of some algorithms, with their arguments and results. The others run as usual. */
export type System = { readonly [Name in AlgorithmName]?: (...args: never[]) => unknown };
