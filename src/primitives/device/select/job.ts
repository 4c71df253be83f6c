import type { Column } from '../../block/movers.js';
import type { Operator } from '../../iterators/operators.js';
import { isAdvanced, type Sequence } from '../../iterators/sequence.js';

/** What all five algorithms come down to. */
export interface Job {
  readonly count: number;
  /** An item stays if `operator` holds for the decider's, or with `compares`, fails for that and the one before. */
  readonly decider: Sequence;
  readonly operator: Operator;
  readonly compares: boolean;
  readonly columns: readonly Column<Sequence>[];
  readonly keptCount: Sequence;
}

/** Takes zips apart and leaves discarded outputs out, so that each vector is moved in the way that suits it. */
export function columnsOf(input: Sequence, output: Sequence): Column<Sequence>[] {
  if (output.kind === 'discard') return [];
  if (input.kind !== 'zip' || output.kind !== 'zip' || input.inputs.length !== output.inputs.length) {
    return [{ input, output }];
  }
  return input.inputs.flatMap((part, index) => columnsOf(part, output.inputs[index] as Sequence));
}

export function isDecider({ decider }: Job, { input }: Column<Sequence>): boolean {
  return decider === input || isAdvanced(decider, input, 0);
}
