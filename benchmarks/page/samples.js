// Made-up runs for the page's benchmark: a real result, with its rows and times varied from a seed.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const real = JSON.parse(readFileSync(here('../results/primbench.json'), 'utf8'));

export const primbench = (...args) =>
  execFileSync(process.execPath, [here('../../bin/run.js'), ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });

let seed = 1;
const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

/** Every built-in row, with the figures of a measured one. Copies under other algorithms fill it up to `least`. */
export function builtInRows(least = 0) {
  const listed = JSON.parse(primbench('list', '--json'));
  const measured = new Map(real.specializations.map((row) => [row.id, row]));
  return Array.from({ length: Math.max(least, listed.length) }, (_, index) => {
    const { id, name, meta } = listed[index % listed.length];
    const algo = index < listed.length ? meta.algo : `${meta.algo}_${Math.floor(index / listed.length) + 1}`;
    const figures = measured.get(id) ?? real.specializations[index % real.specializations.length];
    return { ...figures, index, name, id: `${algo}/${name}`, meta: { ...meta, algo } };
  });
}

function slowed(row, factor) {
  return {
    ...row,
    ...Object.fromEntries(
      ['bytes_per_second', 'items_per_second', 'percent_of_copy'].map((key) => [key, row[key] / factor]),
    ),
    time_ns: Object.fromEntries(Object.entries(row.time_ns).map(([key, ns]) => [key, ns * factor])),
    samples_ns: row.samples_ns.map((ns) => ns * factor),
  };
}

/** Writes a run whose times are those of `rows`, times `factorOf(row)`, with 0.3% of noise. */
export function writeRun(path, rows, factorOf, general = {}) {
  const context = {
    ...real.context,
    general: { ...real.context.general, specialization_count: rows.length, ...general },
  };
  const specializations = rows.map((row) => slowed(row, factorOf(row) * Math.exp(0.003 * normal())));
  writeFileSync(path, JSON.stringify({ ...real, context, specializations, skipped: [], failed: [] }));
}

/** Each is where it happens, as a share of the history; the rows that it hits; and its factor. */
const STEPS = [
  [0.2, /subalgo: unique_by_key/, 0.88],
  [0.45, /data_type: (i8|u8), .*subalgo: flag/, 1.15],
  [0.6, /data_type: (i8|u8), .*subalgo: flag/, 1 / 1.15],
  [0.85, /^predicate_iterator.*key_type: i16/, 1.06],
];

/** Writes a run for each of some commits, a day apart. Gives the number of steps in them. */
export function writeHistory(folder, rows, commits) {
  mkdirSync(folder, { recursive: true });
  for (let at = 0; at < commits; at++) {
    const factorOf = ({ id }) =>
      STEPS.reduce(
        (product, [share, hit, factor]) => (at >= share * commits && hit.test(id) ? product * factor : product),
        1,
      );
    const commit_hash = Array.from({ length: 40 }, () => Math.floor(16 * uniform()).toString(16)).join('');
    const date = `${new Date(Date.UTC(2026, 0, 1 + at)).toISOString().slice(0, 19)}Z`;
    writeRun(join(folder, `${at}.json`), rows, factorOf, { commit_hash, date });
  }
  return STEPS.flatMap(([, hit]) => rows.filter(({ id }) => hit.test(id))).length;
}
