// How often `ab` raises a false alarm, and how often it catches a real slowdown. docs/internals/statistics.md has the figures.
//   node benchmarks/compare/calibrate.js FOLDER [CASE[=PAIRS]...] [-- FLAGS OF AB]
// Each case is one comparison, whose JSON is saved in the folder.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { max, median, min } from 'simple-statistics';

const CASES = {
  same: { pairs: 100, waste: 0, threshold: 0.5 },
  slower: { pairs: 20, waste: 1, threshold: 0.5 },
  'loaded-same': { pairs: 100, waste: 0, threshold: 2, isLoaded: true },
  'loaded-slower': { pairs: 20, waste: 5, threshold: 2, isLoaded: true },
};

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const words = process.argv.slice(2);
const flags = words.includes('--') ? words.splice(words.indexOf('--')).slice(1) : [];
const [folder = '.', ...chosen] = words;
mkdirSync(folder, { recursive: true });

for (const [name, count] of (chosen.length > 0 ? chosen : Object.keys(CASES)).map((word) => word.split('='))) {
  if (!Object.hasOwn(CASES, name)) throw new Error(`The cases are ${Object.keys(CASES).join(', ')}, not ${name}.`);
  const { pairs, waste, threshold, isLoaded } = CASES[name];
  const load = isLoaded ? execaNode(beside('load.js'), { reject: false }) : undefined;
  if (load) await Promise.race([once(load.stdout, 'data'), load]);
  const options = ['--set', `waste=${waste}`, '--set', `repeats=${Math.ceil((count ?? pairs) / 4)}`];
  const ab = ['ab', beside('slowdown.bench.ts'), '--by', 'side=base', '--threshold', String(threshold), '--json'];
  const { stdout, stderr, durationMs } = await execaNode(beside('../../bin/run.js'), [...ab, ...options, ...flags], {
    reject: false,
  });
  if (load && !load.kill()) throw new Error(`The load ended early: ${(await load).stderr}`);
  if (stdout === '') throw new Error(stderr);
  writeFileSync(join(folder, `${name}.json`), stdout);

  const { rows, counts, lost, base } = JSON.parse(stdout);
  const spread = (values) => `${median(values).toFixed(2)} (${min(values).toFixed(2)} to ${max(values).toFixed(2)})`;
  console.log(`${name}: ${rows.length} pairs at --threshold ${threshold} on ${base.adapter}, ${lost.length} lost`);
  console.log(`  Verdicts: ${JSON.stringify(counts)}`);
  console.log(`  Change in %: ${spread(rows.map((row) => row.change_percent))}`);
  console.log(`  Set-ups a side: ${spread(rows.map((row) => row.turns.set_ups))}`);
  console.log(`  Seconds of measuring a pair: ${spread(rows.map((row) => row.turns.secs))}`);
  console.log(`  Seconds a pair with everything: ${(durationMs / 1000 / rows.length).toFixed(2)}`);
}
