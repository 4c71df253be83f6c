// The edges that histogramRange is given, checked as far as the host can see them.
import { type ElementType, isSameType } from '../../elements/element-type.js';
import { i128, i32, i64 } from '../../elements/integers.js';
import { ElementIterator } from '../../iterators/iterators.js';
import type { Sequence } from '../../iterators/sequence.js';
import { HostVector } from '../../vectors/host-vector.js';
import { knownItems } from '../known.js';
import { type Bound, limitsOf, roundedUp, wholeBound } from './bounds.js';

export type Edges = ElementIterator<unknown> | ArrayLike<Bound>;

/** Whether an integer type has all values from the first up to the second. */
function holds(type: ElementType, [least, end]: readonly [bigint, bigint]): boolean {
  const [first, last] = limitsOf(type);
  return type.layout.kind === 'integer' && first <= least && end <= last;
}

function checkRise(edges: Iterable<readonly [index: number, edge: Bound]>): void {
  let before: readonly [number, Bound] | undefined;
  for (const [index, edge] of edges) {
    if (before && !(before[1] < edge)) {
      throw new RangeError(`Edges must rise, but edge ${before[0]} is ${before[1]} and edge ${index} is ${edge}.`);
    }
    before = [index, edge];
  }
}

function fromList(type: ElementType, list: Bound[], bins: number): HostVector<unknown> {
  if (list.length !== bins + 1) throw new RangeError(`${bins} bins have ${bins + 1} edges, not ${list.length}.`);
  checkRise(list.entries());
  if (type.layout.kind === 'float')
    return new HostVector(
      type,
      list.map((edge) => roundedUp(type, Number(edge))),
    );
  const edges = list.map((edge) => wholeBound(edge, type));
  const reach = [edges[0] ?? 0n, (edges[bins] ?? 0n) + 1n] as const;
  const fitting = [type, i32, i64, i128].find((each) => holds(each, reach) && holds(each, limitsOf(type)));
  return new HostVector<unknown>(fitting ?? type, edges);
}

/** A list becomes a host vector of a type in which the items compare exactly. */
export function checkedEdges(type: ElementType, edges: Edges, bins: number): Sequence | HostVector<unknown> {
  if (!(edges instanceof ElementIterator)) {
    if (typeof edges?.length !== 'number') throw new TypeError('The edges are an iterator or an array of numbers.');
    return fromList(type, Array.from(edges), bins);
  }
  const { sequence } = edges;
  if (!isSameType(type, sequence.type) && !(type.layout.kind === 'integer' && holds(sequence.type, limitsOf(type)))) {
    throw new TypeError(
      `Items of ${type.name} do not compare exactly with edges of ${sequence.type.name}. ` +
        "Give edges of the items' type, of a wider integer type, or as an array.",
    );
  }
  checkRise(knownItems(sequence, bins + 1));
  return sequence;
}
