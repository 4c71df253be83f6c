// Inputs of the sizes that pages have, back to back on both sides: a timer's own cost would hide a single call.
import type { Result, Row } from '../../src/results/model.js';
import { idOf } from '../../src/results/names.js';
import { parseResult } from '../../src/results/parse.js';
import type { Goal } from './goals.js';
import { run, runArguments } from './measure.js';
import { meanRatio, type Pair, pairUp } from './pairs.js';

const POWERS = [12, 16, 20];
const WORKS = ['select', 'scan', 'reduce'];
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
  for (const [width, types] of Object.entries(TYPES_BY_WIDTH)) {
    const sizes = POWERS.map((power) => Number(width) * 2 ** power);
    const ours = await resultOf(process.execPath, [
      ...runArguments(WORKS.map((work) => `device-${work}`)),
      ...['--filter', ROWS, '--filter', `_type: (${types.join('|')})(,|$)`, '--size', `[${sizes}]`],
      ...['--stream', 'packed', '--json', ...flags],
    ]);
    for (const size of sizes) {
      const rows = ours.specializations.filter(({ meta }) => meta.size === size);
      const args = ['--stdin', '--packed', '--size', `${size}`, '--seed', `${ours.context.settings.seed}`];
      const theirs = await resultOf(cub, args, rows.map(idWithoutSize).join('\n'));
      pairs.push(...pairUp(rows, theirs.specializations, idWithoutSize));
    }
  }
  return { pairs, ok };
}

export function smallGoals(pairs: readonly Pair[]): Goal[] {
  const allRows = Object.values(TYPES_BY_WIDTH).flat().length;
  return WORKS.flatMap((work) =>
    POWERS.map((power): Goal => {
      const own = pairs.filter(({ ours }) => ours.meta.algo === `device_${work}` && ours.items === 2 ** power);
      const figure = { value: own.length > 0 ? meanRatio(own) : undefined, rows: own.length, allRows };
      return { work: `${work} of 2^${power} items against CUB`, ...figure, unit: '×', target: 1, least: 0.8 };
    }),
  );
}
