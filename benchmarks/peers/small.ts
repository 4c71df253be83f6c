// Inputs of the sizes that pages have, back to back on both sides: a timer's own cost would hide a single call.
import type { Result, Row } from '../../src/results/model.js';
import { idOf } from '../../src/results/names.js';
import { parseResult } from '../../src/results/parse.js';
import type { Goal } from './goals.js';
import { run, runArguments } from './measure.js';
import { meanRatio, type Pair, pairUp } from './pairs.js';

const POWERS = [12, 16, 20];
const WORKS = ['select', 'scan', 'reduce'];
const SORT = 'device_radix_sort/entropy: 100, key_type: u32,( size: .*,)? value_type: u32';
/** A size is in bytes, so each width is a run of its own. */
const TYPES_BY_WIDTH = { 1: ['i8'], 2: ['i16', 'half'], 4: ['i32', 'f32'], 8: ['i64', 'f64'], 16: ['i128'] };
const ROWS = 'device_reduce|exclusive: false|probability: 0.50,( size: .*,)? subalgo: predicate$';

function idWithoutSize({ meta }: Row): string {
  return idOf({ ...Object.fromEntries(Object.entries(meta).filter(([key]) => key !== 'size')), algo: meta.algo });
}

/** Also says whether every row passed. */
export async function measureSmall(cub: string, flags: readonly string[]): Promise<{ pairs: Pair[]; ok: boolean }> {
  const pairs: Pair[] = [];
  let ok = true;
  async function resultOf(program: string, args: string[], input?: string): Promise<Result> {
    const outcome = await run(program, args, { input, stderr: 2 }, [0, 1]);
    ok &&= outcome.ok;
    return parseResult(outcome.stdout, program).result;
  }
  async function compare(plugins: readonly string[], width: number, filters: readonly string[]): Promise<void> {
    const sizes = POWERS.map((power) => width * 2 ** power);
    const ours = await resultOf(process.execPath, [
      ...runArguments(plugins),
      ...filters.flatMap((filter) => ['--filter', filter]),
      ...['--size', `[${sizes}]`],
      ...['--stream', 'packed', '--json', ...flags],
    ]);
    for (const size of sizes) {
      const rows = ours.specializations.filter(({ meta }) => meta.size === size);
      const args = ['--stdin', '--packed', '--size', `${size}`, '--seed', `${ours.context.settings.seed}`];
      const theirs = await resultOf(cub, args, rows.map(idWithoutSize).join('\n'));
      pairs.push(...pairUp(rows, theirs.specializations, idWithoutSize));
    }
  }
  const plugins = WORKS.map((work) => `device-${work}`);
  for (const [width, types] of Object.entries(TYPES_BY_WIDTH)) {
    await compare(plugins, Number(width), [ROWS, `_type: (${types.join('|')})(,|$)`]);
  }
  await compare(['device-radix-sort'], 4, [SORT]);
  return { pairs, ok };
}

export function smallGoals(pairs: readonly Pair[]): Goal[] {
  function goal(work: string, algo: string, power: number, allRows: number, target: number): Goal {
    const own = pairs.filter(({ ours }) => ours.meta.algo === algo && ours.items === 2 ** power);
    const figure = { value: own.length > 0 ? meanRatio(own) : undefined, rows: own.length, allRows };
    return { work: `${work} of 2^${power} items against CUB`, ...figure, unit: '×', target, least: 0.8 };
  }
  const types = Object.values(TYPES_BY_WIDTH).flat().length;
  return [
    ...WORKS.flatMap((work) => POWERS.map((power) => goal(work, `device_${work}`, power, types, 1))),
    goal('sort of u32 pairs', 'device_radix_sort', 20, 1, 1.1),
  ];
}
