import { fieldsOf, withoutAssignment } from '../../elements/element-type.js';
import { scalarParts } from '../../elements/words.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { type Monoid, monoidOf, sum } from '../../iterators/monoids.js';
import { type Operator, toOperator, total } from '../../iterators/operators.js';
import { countOf } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { dispatch, type On } from '../systems.js';
import { differenceType, withWideResult } from '../working-type.js';
import { runDifferences } from './run.js';

/** An operator on an item, `a`, and the one before it, `b`. */
export type Difference<T, R = T> = Operator<[a: T, b: T], R> | string;

/** It computes as a sum does. */
function subtraction(input: Sequence, output: Sequence): Monoid {
  const type = differenceType(input.type, output);
  const monoid = monoidOf(sum(type), type);
  const { carrier } = monoid;
  const differences = scalarParts(carrier).map(({ type: { wgsl, size }, path }) => {
    if (wgsl.subtract) return `${wgsl.subtract}(a${path}, b${path})`;
    // The library's own wide integers only add.
    return size > 4 ? `~${wgsl.add}(~a${path}, b${path})` : `a${path} - b${path}`;
  });
  const wgsl = `${fieldsOf(carrier) ? carrier.wgsl.type : ''}(${differences})`;
  return { ...monoid, combine: total({ wgsl }) };
}

function applying(operator: Difference<never, unknown>, { type }: Sequence, output: Sequence): Monoid {
  const combine = withWideResult(toOperator(operator as Operator), type, output);
  return { type, carrier: withoutAssignment(type), combine, commutes: false };
}

/**
 * Writes the first item as it is, and for each other item `a - b`, where `a` is the item and `b` the one before it.
 * Returns the end of the output.
 */
export function adjacentDifference<T, Out, R = T>(
  ...args: On<
    [
      first: ElementIterator<T>,
      last: ElementIterator<T>,
      output: ElementIterator<Out>,
      operator?: Difference<NoInfer<T>, R>,
      options?: AlgorithmOptions,
    ]
  >
): ElementIterator<Out> {
  return dispatch(signatures.adjacentDifference, args, (recorder, first, last, result, operator, options = {}) => {
    const [input, output, count] = [first.sequence, result.sequence, countOf(first, last)];
    const monoid = operator === undefined ? subtraction(input, output) : applying(operator, input, output);
    runDifferences(recorder, { input, output, count, monoid }, options);
    return result.plus(count);
  });
}
