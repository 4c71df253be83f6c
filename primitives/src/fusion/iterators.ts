import { checkIterators, ElementIterator } from '../iterators/iterators.js';
import { type Mapping, type Predicate, toOperator } from '../iterators/operators.js';
import { tableOf } from '../iterators/tables.js';
import { refuseExtra } from '../support/argument-checks.js';
import { predicated, transformed } from './mapped.js';
import { permuted } from './permuted.js';

/** Reads `mapping(x)` for each `x` of `input`. */
export function transformIterator<T, R = T>(
  input: ElementIterator<T>,
  mapping: Mapping<NoInfer<T>, R>,
  ...extra: []
): ElementIterator<R> {
  refuseExtra('transformIterator(input, mapping)', extra);
  checkIterators('transformIterator(input, mapping)', input);
  return new ElementIterator(transformed(input.sequence, toOperator(mapping)));
}

/** Is `data` where `predicate` holds for `test`. Elsewhere it reads as zero, and ignores writes. */
export function predicateIterator<T, Test>(
  data: ElementIterator<T>,
  test: ElementIterator<Test>,
  predicate: Predicate<NoInfer<Test>>,
  ...extra: []
): ElementIterator<T> {
  refuseExtra('predicateIterator(data, test, predicate)', extra);
  checkIterators('predicateIterator(data, test, predicate)', data, test);
  return new ElementIterator(predicated(data.sequence, test.sequence, toOperator(predicate)));
}

/**
 * Reads and writes `values[indices[i]]`. The values reach to the end of their vector. An index outside of them reads as
 * zero, and ignores writes.
 */
export function permutationIterator<T>(
  values: ElementIterator<T>,
  indices: ElementIterator<number> | ElementIterator<bigint>,
  ...extra: []
): ElementIterator<T> {
  refuseExtra('permutationIterator(values, indices)', extra);
  checkIterators('permutationIterator(values, indices)', values, indices);
  return new ElementIterator(permuted(tableOf(values.sequence), indices.sequence));
}
