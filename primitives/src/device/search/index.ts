// Binary searches of many needles in one sorted range.
import type { OrderOptions } from '../../block/order.js';
import { type ElementType, isSameType } from '../../elements/element-type.js';
import { transformed } from '../../fusion/mapped.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { total } from '../../iterators/operators.js';
import { countOf } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { countsUpTo } from '../capacity.js';
import { dispatch, type On } from '../systems.js';
import { runSearch } from './run.js';

/** `deviceCount` limits the sorted items, and not the needles. */
export interface SearchOptions<T> extends AlgorithmOptions, OrderOptions<T> {}

type SearchArguments<T, Needle, Out> = [
  first: ElementIterator<T>,
  last: ElementIterator<T>,
  needlesFirst: ElementIterator<Needle>,
  needlesLast: ElementIterator<Needle>,
  output: ElementIterator<Out>,
  options?: SearchOptions<NoInfer<T>>,
];

function holdsAll(wide: ElementType, narrow: ElementType): boolean {
  const [a, b] = [wide.layout, narrow.layout];
  const hasKind = a.kind === 'float' ? !('fields' in b) : 'signed' in a && 'signed' in b && (a.signed || !b.signed);
  return hasKind && countsUpTo(wide) >= countsUpTo(narrow);
}

/** Both in the one of their types that holds the other's values, since a rounded needle would have other bounds. */
function comparable(items: Sequence, needles: Sequence): [Sequence, Sequence] {
  const widened = (narrow: Sequence, { type }: Sequence): Sequence =>
    transformed(narrow, total({ wgsl: type.wgsl.convert(narrow.type, 'x'), result: type }));
  if (isSameType(items.type, needles.type)) return [items, needles];
  if (holdsAll(items.type, needles.type)) return [items, widened(needles, items)];
  if (holdsAll(needles.type, items.type)) return [widened(items, needles), needles];
  throw new TypeError(
    `The items are ${items.type.name} and the needles ${needles.type.name}, and neither type holds all values of the ` +
      'other. Give both one type, or convert one with transformIterator.',
  );
}

function search<T, Needle, Out>(
  isUpper: boolean,
  recorder: Recorder | undefined,
  ...[first, last, needlesFirst, needlesLast, output, options = {}]: SearchArguments<T, Needle, Out>
): ElementIterator<Out> {
  const [count, needleCount] = [countOf(first, last), countOf(needlesFirst, needlesLast)];
  const [items, needles] = comparable(first.sequence, needlesFirst.sequence);
  runSearch(recorder, { items, count, needles, needleCount, output: output.sequence, isUpper }, options);
  return output.plus(needleCount);
}

/** Writes for each needle how many of the sorted items come before it. Returns the end of the output. */
export function lowerBound<T, Needle, Out>(...args: On<SearchArguments<T, Needle, Out>>): ElementIterator<Out> {
  return dispatch(signatures.lowerBound, args, (recorder, ...rest) => search<T, Needle, Out>(false, recorder, ...rest));
}

/** Writes for each needle how many of the sorted items come before it or equal it. Returns the end of the output. */
export function upperBound<T, Needle, Out>(...args: On<SearchArguments<T, Needle, Out>>): ElementIterator<Out> {
  return dispatch(signatures.upperBound, args, (recorder, ...rest) => search<T, Needle, Out>(true, recorder, ...rest));
}
