import type { Column } from '../../block/movers.js';
import { type Operator, toOperator, total } from '../../iterators/operators.js';
import { isAdvanced, type Sequence } from '../../iterators/sequence.js';

/**
 * What a column's output gets: the items that stay, the others, a total for the run before each item that stays, or a
 * result for every item.
 */
export type Side = 'kept' | 'rejected' | 'runs' | 'all';

export type SidedColumn<End = Sequence> = Column<End> & { readonly side: Side };

/** What the selects, the partitions and the algorithms by key come down to. */
export interface Job {
  readonly count: number;
  /** An item stays if `operator` holds for the decider's, or with `compares`, fails for that and the one before. */
  readonly decider: Sequence;
  readonly operator: Operator;
  readonly compares: boolean;
  readonly columns: readonly SidedColumn[];
  readonly keptCount: Sequence;
}

/** The decision that keeps the first of each run of equal keys. */
export function runsOf(keys: Sequence, equal?: Operator | string): Pick<Job, 'decider' | 'operator' | 'compares'> {
  return {
    decider: keys,
    operator: toOperator(equal ?? total({ wgsl: `${keys.type.wgsl.equal}(a, b)` }, { kind: 'equal', type: keys.type })),
    compares: true,
  };
}

/** Takes zips apart and leaves discarded outputs out, so that each vector is moved in the way that suits it. */
export function columnsOf(input: Sequence, output: Sequence, side: Side = 'kept'): SidedColumn[] {
  if (output.kind === 'discard') return [];
  if (input.kind !== 'zip' || output.kind !== 'zip' || input.inputs.length !== output.inputs.length) {
    return [{ input, output, side }];
  }
  return input.inputs.flatMap((part, index) => columnsOf(part, output.inputs[index] as Sequence, side));
}

export function isDecider({ decider }: Job, { input }: Column<Sequence>): boolean {
  return decider === input || isAdvanced(decider, input, 0);
}

export const isTwoWay = (columns: readonly Pick<SidedColumn, 'side'>[]): boolean =>
  columns.some(({ side }) => side === 'rejected');
