import type { Operator } from '../operators.js';
import { copiesBitwise, isAdvanced, type Sequence } from '../sequence.js';

/** An array whose kept items are moved. */
export interface Column {
  readonly input: Sequence;
  readonly output: Sequence;
}

/** What all five algorithms come down to. */
export interface Job {
  readonly count: number;
  /** An item stays if `operator` holds for the decider's, or with `compares`, fails for that and the one before. */
  readonly decider: Sequence;
  readonly operator: Operator;
  readonly compares: boolean;
  readonly columns: readonly Column[];
  readonly keptCount: Sequence;
}

/** Takes zips apart and leaves discarded outputs out, so that each vector is moved in the way that suits it. */
export function columnsOf(input: Sequence, output: Sequence): Column[] {
  if (output.kind === 'discard') return [];
  if (input.kind !== 'zip' || output.kind !== 'zip' || input.inputs.length !== output.inputs.length) {
    return [{ input, output }];
  }
  return input.inputs.flatMap((part, index) => columnsOf(part, output.inputs[index] as Sequence));
}

export function isDecider(job: Job, column: Column): boolean {
  return isAdvanced(job.decider, column.input, 0);
}

/** The items in a pack. Those of 1 or 2 bytes come up to a word of marks at a time, so that no atomics are needed. */
export function packOf(itemSize: number, itemsPerThread: number): number {
  return itemSize > 2 ? 1 : Math.min(32, itemsPerThread & -itemsPerThread);
}

/** The part of the kernel that moves a column. Staging needs packs of whole words, and gathering a plain copy. */
export function moverOf({ input, output }: Column, itemsPerThread: number): 'stage' | 'scatter' | 'gather' {
  const { size } = output.type;
  if (output.kind !== 'device') return 'scatter';
  if (size <= 2) return packOf(size, itemsPerThread) * size >= 4 ? 'stage' : 'scatter';
  return size > 16 && size % 4 === 0 && copiesBitwise(input, output) ? 'gather' : 'scatter';
}

/** The most rounds that divide `rounds` and whose loads fit `budget` words. */
export function batchOf(rounds: number, wordsPerRound: number, budget: number): number {
  let batch = Math.max(1, Math.min(rounds, Math.floor(budget / Math.max(1, wordsPerRound))));
  while (rounds % batch !== 0) batch--;
  return batch;
}
