import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { abJson } from './ab.js';
import { scratchFolder } from './cli.js';

const fixture = (name) => fileURLToPath(new URL(`../fixtures/outputs/${name}.bench.js`, import.meta.url));

/** No time earns a verdict, so the outputs alone decide. */
const UNTIMED = '--threshold 1000000000000 --hot --min-gpu-ms-per-batch 0.01 --noise-timeout-secs 0.01'.split(' ');

export const EDITS = [fixture('new'), '--base', fixture('base'), ...UNTIMED];

/** Runs `ab` on 20 wrong edits and 20 harmless ones, and expects it to tell them apart. */
export async function expectEditsToldApart(flags = []) {
  const comparison = await abJson([...EDITS, ...flags], { env: { TMPDIR: scratchFolder() } });
  const standing = ({ id, outputs }) => `${id.split('/')[0]} ${outputs?.state}`;
  expect(comparison.lost.map(standing)).toEqual(Array(20).fill('wrong changed'));
  const random = comparison.rows.filter(({ id }) => id.includes('random'));
  expect(random.map(standing)).toEqual(Array(2).fill('harmless not_compared'));
  expect(comparison.rows.filter((row) => !random.includes(row)).map(standing)).toEqual(Array(18).fill('harmless same'));
  expect(comparison).toMatchObject({ exitCode: 1, passed: false, counts: { slower: 0 } });
  return comparison;
}
