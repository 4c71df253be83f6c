import { build } from 'esbuild';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';

/** A word that only the kernel of that algorithm has. */
const MARKS = {
  fill: 'bytes_before',
  gather: '"gathered"',
  scatter: 'claims',
  selectIf: 'mark_batch',
  reduce: 'reduce_share',
  inclusiveScan: 'scan_pack',
  merge: 'splits_hold',
  sortPairs: 'guess_ranks',
  sort: 'bins_of',
  lowerBound: 'through_leaf',
  adjacentDifference: 'opens_tile',
  topK: 'count_digits',
  reduceByKey: 'gather_heads',
  inclusiveScanByKey: 'first_total',
  segmentedReduce: 'share_of_blocks',
  segmentedSortPairs: 'take_piece',
  histogramEven: 'float_units',
  histogramRange: 'near_nodes',
};
/** The algorithms whose kernels another is made of. */
const NEEDS = {
  inclusiveScan: ['reduce'],
  scatter: ['gather'],
  sortPairs: ['merge'],
  sort: ['merge', 'sortPairs'],
  segmentedReduce: ['reduce'],
};

test.each(Object.keys(MARKS))('a page that imports %s pays for that alone', async (name) => {
  const contents = `export { ${name}, DeviceVector, u32, Workspace } from 'primbench/primitives';`;
  const options = { bundle: true, minify: true, format: 'esm', write: false, tsconfigRaw: {} };
  const [{ text }] = (await build({ ...options, stdin: { contents, resolveDir: process.cwd() } })).outputFiles;
  const included = Object.keys(MARKS).filter((each) => text.includes(MARKS[each]));
  expect(included).toEqual([...(NEEDS[name] ?? []), name]);
  for (const ofOtherTypes of ['WGSL has no', 'word_product', 'is an array of'])
    expect(text).not.toContain(ofOtherTypes);
  expect(gzipSync(text).length).toBeLessThanOrEqual(46_000);
});
