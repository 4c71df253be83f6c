import { randomU32 } from 'primbench';
import type { BuiltIn } from './built-ins.js';
import { algorithmOf } from './families.js';

const SEED = 1;
/** Browsers refuse the largest fills. */
const FILL_ELEMENTS = 2 ** 24;

/** The job that most users ask about is never left to chance. */
function isSortOfWords({ make }: BuiltIn): boolean {
  const { algo, key_type, value_type, entropy } = make().meta();
  return algo === 'device_radix_sort' && key_type === 'u32' && value_type === 'u32' && entropy === 100;
}

/** One row for each algorithm and width, by lot, so that nobody picks the ones that look good. */
export function sampleOf(rows: readonly BuiltIn[]): BuiltIn[] {
  const candidates = rows.filter(({ point }) => (point.elements ?? FILL_ELEMENTS) === FILL_ELEMENTS);
  const lots = randomU32(candidates.length, SEED);
  const drawn = new Map<string, { row: BuiltIn; lot: number }>();
  candidates.forEach((row, at) => {
    const [group, lot] = [`${algorithmOf(row.make().meta())} ${row.width}`, isSortOfWords(row) ? -1 : (lots[at] ?? 0)];
    if (lot < (drawn.get(group)?.lot ?? Infinity)) drawn.set(group, { row, lot });
  });
  return [...drawn.values()].map(({ row }) => row);
}
