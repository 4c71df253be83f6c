// How often `compare` raises a false alarm, and how often it catches a real slowdown. docs/compare.md has the commands.
// The folder holds same/, copy/ and slow/, each with as many repeats: see slowdown.bench.ts for the last two.
import { join } from 'node:path';
import { combinations, standardDeviation } from 'simple-statistics';
import { compare } from '../../dist/src/compare/index.js';
import { merge } from '../../dist/src/compare/merge.js';
import { readRepeats } from '../../dist/src/files/read.js';

const [folder = '.'] = process.argv.slice(2);
const [same, copy, slow] = await Promise.all(['same', 'copy', 'slow'].map((name) => readRepeats(join(folder, name))));

const side = (...parts) => ({ label: '', runs: [{ label: parts[0].label, result: merge(parts).result }] });
// Forced, so that a refused pair is counted, by its note, and does not end the script.
const between = (base, next) => compare(base, next, { thresholdPercent: 2, force: true });
const span = (values) => `${Math.min(...values).toFixed(1)}% to ${Math.max(...values).toFixed(1)}%`;
const pairs = combinations([...same.keys()], 2);

const quiet = pairs.map(([a, b]) => between(side(same[a]), side(same[b])));
const rows = quiet.flatMap((comparison) => comparison.rows);
const share = (verdict) =>
  `${((100 * rows.filter((row) => row.verdict === verdict).length) / rows.length).toFixed(1)}% ${verdict}`;
console.log(`${quiet[0].base.adapter}, ${quiet[0].rows.length} rows, ${same.length} runs`);
console.log(
  `One build: ${quiet.filter(({ passed, notes }) => passed && !notes.some((note) => note.startsWith('Forced'))).length} of ${pairs.length} comparisons pass.`,
);
console.log(`  Rows: ${['same', 'unsure', 'slower', 'faster'].map(share).join(', ')}.`);
console.log(`  Changes: ${span(rows.map((row) => row.change_percent))}.`);
const spread = standardDeviation(rows.map((row) => row.change_percent)) / Math.SQRT2;
console.log(`  A row's standard deviation between runs: ${spread.toFixed(2)}%.`);

// The slowed rows go among all the others, so that the allowance for the number of rows works against them.
const slowed = pairs.map(([a, b]) =>
  between(side(same[a], copy[a]), side(same[b], slow[b])).rows.filter(({ id }) => id.startsWith('slowdown/')),
);
const isCaught = ({ verdict }) => verdict === 'slower';
console.log(
  `Slowed: ${slowed.filter((found) => found.some(isCaught)).length} of ${pairs.length} comparisons catch it.`,
);
console.log(`  Rows: ${slowed.flat().filter(isCaught).length} of ${slowed.flat().length} slower.`);
console.log(`  Changes: ${span(slowed.flat().map((row) => row.change_percent))}.`);
