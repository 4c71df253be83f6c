import { randomU32 } from 'primbench';
import type { BuiltIn } from './built-ins.js';
import { algorithmOf, isSortOfWords } from './families.js';

const SEED = 1;
/** Browsers refuse the largest fills. */
const FILL_ELEMENTS = 2 ** 24;

/** One row for each algorithm and width, by lot, so that nobody picks the ones that look good. */
export function sampleOf(rows: readonly BuiltIn[]): BuiltIn[] {
  const candidates = rows.filter(({ point }) => (point.elements ?? FILL_ELEMENTS) === FILL_ELEMENTS);
  const lots = randomU32(candidates.length, SEED);
  const drawn = new Map<string, { row: BuiltIn; lot: number }>();
  candidates.forEach((row, at) => {
    const meta = row.make().meta();
    const [group, lot] = [`${algorithmOf(meta)} ${row.width}`, isSortOfWords(meta) ? -1 : (lots[at] ?? 0)];
    if (lot < (drawn.get(group)?.lot ?? Infinity)) drawn.set(group, { row, lot });
  });
  return [...drawn.values()].map(({ row }) => row);
}
