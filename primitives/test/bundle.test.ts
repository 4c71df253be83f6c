import { build } from 'esbuild';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';

/** A word that only the kernel of that algorithm has. */
const MARKS = {
  fill: 'bytes_within',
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
  segmentedReduce: 'share_segment',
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
};

/** The gzipped bytes of a page that imports an algorithm, where that is more than 35,000. */
const LARGER = {
  reduce: 37_500,
  inclusiveScan: 40_500,
  segmentedReduce: 40_000,
  selectIf: 40_000,
  reduceByKey: 44_500,
  inclusiveScanByKey: 44_500,
  // They hold the merge sort too, since no bundler can tell whether a call has `less`.
  sortPairs: 48_500,
  sort: 49_500,
};

async function pageWith(names) {
  const contents = `export { ${names}, DeviceVector, u32, Workspace } from 'primbench/primitives';`;
  const options = { bundle: true, minify: true, format: 'esm', write: false, tsconfigRaw: {} };
  return (await build({ ...options, stdin: { contents, resolveDir: process.cwd() } })).outputFiles[0].text;
}

test.each(Object.keys(MARKS))('a page that imports %s pays for that alone', async (name) => {
  const text = await pageWith(name);
  const included = Object.keys(MARKS).filter((each) => text.includes(MARKS[each]));
  expect(included).toEqual([...(NEEDS[name] ?? []), name]);
  for (const ofOtherTypes of ['WGSL has no', 'word_product', 'is an array of'])
    expect(text).not.toContain(ofOtherTypes);
  expect(gzipSync(text).length).toBeLessThanOrEqual(LARGER[name] ?? 35_000);
});

test.each(['upperBound', 'mergePairs', 'mergeSort', 'mergeSortPairs', 'segmentedSort'])(
  'a page that imports %s pays no more than 35 KB',
  async (name) => {
    expect(gzipSync(await pageWith(name)).length).toBeLessThanOrEqual(35_000);
  },
);

test.each([
  ['f32', 'pb_Exact {'],
  ['u8', 'struct Change'],
  ['vec3f', 'pads a vector of three'],
  ['struct', 'at least one field'],
  ['transformIterator', 'pb_operator'],
  ['permutationIterator', 'atomicCompareExchangeWeak'],
])('only a page that imports %s has its code', async (name, mark) => {
  expect(await pageWith('topK')).not.toContain(mark);
  expect(await pageWith(`topK, ${name}`)).toContain(mark);
});
