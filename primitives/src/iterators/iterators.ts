import { tuple } from '../elements/composites.js';
import type { ElementType, Scalar } from '../elements/element-type.js';
import { u32 } from '../elements/integers.js';
import { refuseExtra } from '../support/argument-checks.js';
import { show } from '../support/show.js';
import { advance, isAdvanced, type Sequence } from './sequence.js';
import { isSystem, type System } from './system.js';

function checkPosition(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw new RangeError(`An iterator's position is a whole number, not ${show(value)}.`);
}

/** A position in a sequence of elements. It never changes: `plus` gives a new one. */
export class ElementIterator<T> {
  /** @internal */
  constructor(
    readonly sequence: Sequence,
    readonly system?: System,
  ) {}

  get type(): ElementType<T> {
    return this.sequence.type as ElementType<T>;
  }

  /** How far it is from the start. */
  get index(): number {
    return this.sequence.index;
  }

  plus(steps: number, ...extra: []): ElementIterator<T> {
    refuseExtra('plus(steps)', extra);
    return new ElementIterator(advance(this.sequence, checkPosition(steps)), this.system);
  }

  equals(other: ElementIterator<T>): boolean {
    return isAdvanced(this.sequence, other.sequence, 0);
  }

  /** The steps from here to `last`, which must be in the same sequence. */
  distanceTo(last: ElementIterator<T>): number {
    const steps = last.index - this.index;
    if (isAdvanced(this.sequence, last.sequence, steps)) return steps;
    throw new RangeError('The two iterators are not in the same sequence. Make the second with first.plus(count).');
  }
}

export function checkIterators(usage: string, ...given: unknown[]): void {
  if (given.every((each) => each instanceof ElementIterator)) return;
  throw new TypeError(`${usage} takes iterators, such as vector.begin().`);
}

function checkType(usage: string, type: ElementType): void {
  if (!type?.layout) throw new TypeError(`${usage} needs an element type, such as the exported i32.`);
}

/** Swallows what is written to it. `type` matters only inside a zip iterator that is filled. */
export function discardIterator<T = number>(index = 0, type?: ElementType<T>, ...extra: []): ElementIterator<T> {
  refuseExtra('discardIterator(index, type)', extra);
  checkType('discardIterator(index, type)', type ?? u32);
  return new ElementIterator({ kind: 'discard', type: type ?? u32, index: checkPosition(index), inputs: [] });
}

export function constantIterator<T>(
  type: ElementType<T>,
  value: NoInfer<T> | Scalar,
  ...extra: []
): ElementIterator<T> {
  refuseExtra('constantIterator(type, value)', extra);
  checkType('constantIterator(type, value)', type);
  return new ElementIterator({ kind: 'constant', type, value: type.from(value), index: 0, inputs: [] });
}

/** Reads `start`, `start + 1`, … converted to `type`. */
export function countingIterator<T>(type: ElementType<T>, start = 0, ...extra: []): ElementIterator<T> {
  refuseExtra('countingIterator(type, start)', extra);
  checkType('countingIterator(type, start)', type);
  return new ElementIterator({ kind: 'counting', type, index: checkPosition(start), inputs: [] });
}

/** Reads and writes tuples, one field in each of `iterators`. */
export function zipIterator<Values extends unknown[]>(
  ...iterators: { [Index in keyof Values]: ElementIterator<Values[Index]> }
): ElementIterator<Values> {
  checkIterators('zipIterator(a, b, …)', ...iterators);
  const inputs = iterators.map((iterator) => iterator.sequence);
  const type = tuple(...inputs.map((input) => input.type));
  return new ElementIterator({ kind: 'zip', type, index: inputs[0]?.index ?? 0, inputs });
}

/** The same position, whose algorithms go to `system`. */
export function retag<T>(iterator: ElementIterator<T>, system: System, ...extra: []): ElementIterator<T> {
  refuseExtra('retag(iterator, system)', extra);
  checkIterators('retag(iterator, system)', iterator);
  if (!isSystem(system)) throw new TypeError('A system is an object with some of the algorithms, such as { fill }.');
  return new ElementIterator(iterator.sequence, system);
}
