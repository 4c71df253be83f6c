// Keys in runs, for the algorithms by key, and the check of what a reduce makes of them.
import type { ElementType, State } from 'primbench';
import { DeviceVector, type ElementIterator } from 'primbench/primitives';
import { findKept, type Kept } from './kept.js';
import { expectPattern, type Pattern, poisonOf, writePattern } from './pattern.js';
import { Setup } from './selection.js';
import type { Sums } from './sums.js';
import { fullRangeTable, salts } from './tables.js';

/** The runs are drawn from 24 random bits. */
const LONGEST = 2 ** 24;

export function checkLength(axis: string, length: number): void {
  if (!Number.isInteger(length) || length < 1 || length > LONGEST) {
    throw new RangeError(`${axis} is a whole number from 1 to ${LONGEST}, not ${length}.`);
  }
}

/** Keys whose runs have from 1 to `longest` items. */
export async function runsOfKeys(
  state: State,
  type: ElementType,
  items: number,
  longest: number,
): Promise<Pattern<unknown> & { kept: Kept }> {
  const { keep, data: salt } = salts(state.seed);
  return {
    table: fullRangeTable(type, salt),
    pick: 'run',
    salt,
    kept: await findKept(state, items, { salt: keep, longest }),
  };
}

export interface Reduction {
  readonly setup: Setup;
  readonly keys: readonly [first: ElementIterator<unknown>, last: ElementIterator<unknown>];
  readonly outputs: readonly [
    keys: ElementIterator<unknown>,
    totals: ElementIterator<unknown>,
    count: ElementIterator<number>,
  ];
}

/** Makes the keys and the outputs, and adds the checks that they get each run's first key and its total of `sums`. */
export async function reduction(state: State, keyType: ElementType, sums: Sums, longest: number): Promise<Reduction> {
  const { type, items } = sums;
  const pattern = await runsOfKeys(state, keyType, items, longest);
  const runs = pattern.kept;
  const setup = new Setup(state, items, runs);
  const { first, last, output } = setup.column('keys', pattern, { decides: true });
  const totals = new DeviceVector(state.device, type, items);
  const checkTotals = await sums.runsCheck(totals, runs);
  state.addWrites(type, runs.count);
  state.test(
    async () => {
      await checkTotals();
      await expectPattern(state, 'Past the count, output', totals, poisonOf(type), [runs.count, items]);
    },
    { reset: () => writePattern(state, totals, poisonOf(type)) },
  );
  return { setup, keys: [first, last], outputs: [output, totals.begin(), setup.count] };
}
