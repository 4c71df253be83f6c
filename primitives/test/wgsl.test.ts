// The kernels of one plain call of each algorithm, to be read, and to show what a change does to them.
// `npx vitest run wgsl.test --update` writes them anew.
import * as library from '@primbench/primitives';
import { expect, test } from 'vitest';
import { mockDevice } from './support/mock-device.js';

const ITEMS = 2 ** 20;

/** Each gets the range of its input, and a function that gives the start of a new vector. */
const CALLS = {
  fill: (range) => library.fill(...range, 7),
  transform: (range, vector) => library.transform(...range, vector(), '2 * x'),
  gather: (range, vector) => library.gather(...range, ...rangeOf(vector, ITEMS), vector()),
  scatter: (range, vector) => library.scatter(...range, vector(), ...rangeOf(vector, ITEMS)),
  reduce: (range, vector) => library.reduce(...range, vector(1)),
  scan: (range, vector) => library.inclusiveScan(...range, vector()),
  select: (range, vector) => library.selectIf(...range, vector(), vector(1), 'x < 100'),
  unique: (range, vector) => library.unique(...range, vector(), vector(1)),
  partition: (range, vector) => library.partitionIf(...range, vector(), vector(), vector(1), 'x < 100'),
  sort: (range, vector) => library.sortPairs(...range, vector(), vector(), vector()),
  merge: (range, vector) => library.merge(...range, ...rangeOf(vector, ITEMS), vector(2 * ITEMS)),
  search: (range, vector) => library.lowerBound(...range, ...rangeOf(vector, ITEMS), vector()),
  'adjacent-difference': (range) => library.adjacentDifference(...range, range[0]),
  'top-k': (range, vector) => library.topK(...range, 50, vector(50), vector(50)),
  'reduce-by-key': (range, vector) => library.reduceByKey(...range, vector(), vector(), vector(), vector(1)),
  'scan-by-key': (range, vector) => library.inclusiveScanByKey(...range, vector(), vector()),
  'run-length-encode': (range, vector) => library.runLengthEncode(...range, vector(), vector(), vector(1)),
  'segmented-reduce': (range, vector) => library.segmentedReduce(...range, ...rangeOf(vector, 1001), vector(1000)),
  'segmented-sort': (range, vector) => library.segmentedSort(...range, ...rangeOf(vector, 1001), vector()),
  'histogram-even': (range, vector) => library.histogramEven(...range, ...rangeOf(vector, 100), 0, 1000),
  'histogram-range': (range, vector) => library.histogramRange(...range, ...rangeOf(vector, 100), vector(101)),
};

function rangeOf(vector, length) {
  const first = vector(length);
  return [first, first.plus(length)];
}

test.each(Object.keys(CALLS))('%s has the WGSL that is on file', async (name) => {
  const { device, shaders } = mockDevice();
  const vector = (length = ITEMS) => new library.DeviceVector(device, library.u32, length).begin();
  CALLS[name](rangeOf(vector, ITEMS), vector);
  const kernels = shaders.map(({ label, code }, at) => `// Kernel ${at + 1}: ${label}\n\n${code.trim()}\n`);
  await expect(kernels.join('\n')).toMatchFileSnapshot(`wgsl/${name}.wgsl`);
});
