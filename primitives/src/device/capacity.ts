// Whether an output can hold the counts and the indices that a call may write to it.
import type { ElementType } from '../elements/element-type.js';
import type { Sequence } from '../iterators/sequence.js';

/** The number up to which a type holds every whole number. */
export function countsUpTo({ layout, size }: ElementType): number {
  if ('fields' in layout) return Math.min(...layout.fields.map(({ type }) => countsUpTo(type)));
  if (layout.kind === 'float') return 2 ** (size === 2 ? 11 : size === 4 ? 24 : 53);
  return 2 ** (8 * size - Number(layout.signed)) - 1;
}

function checkType(what: string, type: ElementType, most: number): void {
  if (most <= countsUpTo(type)) return;
  throw new RangeError(
    `${what} may reach ${most}, but ${type.name} counts only up to ${countsUpTo(type)}. ` +
      `Use a wider type, such as ${most < 2 ** 32 ? 'u32' : 'u64'}.`,
  );
}

/** Throws unless `output` holds every whole number up to `most`. `what` starts the message, as in "The count". */
export function checkHolds(what: string, output: Sequence, most: number): void {
  if (output.kind === 'zip') for (const input of output.inputs) checkHolds(what, input, most);
  else if (output.kind === 'predicate') checkHolds(what, output.inputs[0], most);
  else if (output.kind === 'permutation') checkHolds(what, output.table.values, most);
  else if (output.kind !== 'discard') checkType(what, output.type, most);
}

/** The same where the `count` items that move to `output` come from a counting iterator, and so are indices. */
export function checkIndices(input: Sequence, output: Sequence, count: number): void {
  if (input.kind === 'zip' && output.kind === 'zip') {
    input.inputs.forEach((part, index) => checkIndices(part, output.inputs[index] ?? output, count));
  } else if (input.kind === 'counting' && output.kind !== 'discard' && count > 0) {
    checkType('An index from the counting iterator', input.type, input.index + count - 1);
    checkHolds('An index from the counting iterator', output, input.index + count - 1);
  }
}
