// The inputs of selects and partitions that go by flags or by a predicate.
import type { ElementType } from 'primbench';
import { type ElementIterator, HostVector, lessThan, type Predicate } from 'primbench/primitives';
import type { Column, Problem, Setup } from './selection.js';
import { fullRangeTable, passingFirst, scalarsOf, uniformTable } from './tables.js';

export const PROBABILITIES = [0.05, 0.25, 0.5, 0.75];

/** At least two decimals, and never rounded. */
export function probabilityText(probability: number): string {
  if (!(probability >= 0 && probability <= 1)) throw new RangeError(`probability is from 0 to 1, not ${probability}.`);
  return Number(probability.toFixed(2)) === probability ? probability.toFixed(2) : String(probability);
}

type Input<Decision> = Column & { readonly setup: Setup } & Decision;

export async function flaggedInput(
  problem: Problem,
  type: ElementType,
  flagType: ElementType,
): Promise<Input<{ flags: ElementIterator<unknown> }>> {
  const setup = await problem.keep({ share: problem.probability });
  const flags = setup.decider({ table: new HostVector(flagType, [0, 1]), pick: 'flag' }).begin();
  const salt = problem.salts.data;
  return { ...setup.column('output', { table: fullRangeTable(type, salt), salt }), setup, flags };
}

export async function testedInput(
  problem: Problem,
  type: ElementType,
): Promise<Input<{ isSmall: Predicate<unknown> }>> {
  // As in rocPRIM, a struct's limit is first converted to the type of its first field.
  const firstScalar = scalarsOf(type)[0]?.type ?? type;
  const limit = type.convert(firstScalar.convert(Math.fround(127 * Math.fround(problem.probability))));
  const salt = problem.salts.keep;
  const table = uniformTable(type, salt, 0, 126);
  const setup = await problem.keep({ share: passingFirst(table, (x) => type.less(x, limit)) });
  return {
    ...setup.column('output', { table, salt, order: problem.order }, { decides: true }),
    setup,
    isSmall: lessThan(type, limit),
  };
}
