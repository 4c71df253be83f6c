import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import type { Operator } from '../../iterators/operators.js';
import { copiesBitwise, type Sequence } from '../../iterators/sequence.js';

function call(operator: Operator, x: unknown): unknown {
  if (operator.host) return operator.host(x);
  throw new TypeError(`On host vectors the operator "${operator.wgsl}" needs a "host" function too.`);
}

/** The position in the table that the index at `position` stands for, if any. */
function placeOf({ inputs, table }: Sequence & { kind: 'permutation' }, position: number): number | undefined {
  const index = Number(read(inputs[0], position));
  return index >= 0 && index < table.length ? index : undefined;
}

function read(sequence: Sequence, position: number): unknown {
  switch (sequence.kind) {
    case 'host':
      return sequence.vector.at(sequence.index + position);
    case 'constant':
      return sequence.value;
    case 'counting':
      return sequence.type.convert(sequence.index + position);
    case 'zip':
      return sequence.inputs.map((input) => read(input, position));
    case 'transform':
      return sequence.type.convert(call(sequence.operator, read(sequence.inputs[0], position)));
    case 'predicate': {
      const [data, test] = sequence.inputs;
      return call(sequence.operator, read(test, position)) ? read(data, position) : sequence.type.from(0);
    }
    case 'permutation': {
      const place = placeOf(sequence, position);
      return place === undefined ? sequence.type.from(0) : read(sequence.table.values, place);
    }
    default:
      throw new Error(`The host cannot read a ${sequence.kind} iterator.`);
  }
}

/** A value with the sequence that it came from unchanged, if any, whose bytes may be copied instead. */
interface Item {
  readonly value: unknown;
  readonly origin?: Sequence;
  /** The position in `origin`. */
  readonly at: number;
}

/** The same item, with the table that it came from as its origin. */
function traced(item: Item): Item {
  const { value, origin, at } = item;
  const place = origin?.kind === 'permutation' ? placeOf(origin, at) : undefined;
  return origin?.kind === 'permutation' && place !== undefined
    ? traced({ value, origin: origin.table.values, at: place })
    : item;
}

/** Structs convert by position, as on the device, also where their fields have the same names in another order. */
const byPosition = (value: unknown): unknown =>
  typeof value === 'object' && value !== null ? Object.values(value).map(byPosition) : value;

function stores(output: Sequence, position: number, item: Item): (() => void)[] {
  const { value, origin, at } = traced(item);
  const { type } = output;
  if (output.kind === 'host') {
    const index = output.index + position;
    if (origin?.kind !== 'host' || !copiesBitwise(origin, output)) {
      return [() => output.vector.set(index, type.assign(type.convert(byPosition(value))))];
    }
    const start = (origin.index + at) * type.size;
    const bytes = origin.vector.bytes.slice(start, start + type.size);
    return [() => output.vector.bytes.set(bytes, index * type.size)];
  }
  if (output.kind === 'zip') {
    const fields = typeof value === 'object' ? Object.values(value as object) : undefined;
    return output.inputs.flatMap((part, index) => {
      const from = origin?.kind === 'zip' ? origin.inputs[index] : undefined;
      return stores(part, position, { value: fields ? fields[index] : value, origin: from, at });
    });
  }
  if (output.kind === 'permutation') {
    const place = placeOf(output, position);
    return place === undefined ? [] : stores(output.table.values, place, item);
  }
  const passes = output.kind === 'predicate' && call(output.operator, read(output.inputs[1], position));
  return passes ? stores(output.inputs[0], position, item) : [];
}

export function assignOnHost([input, output]: readonly [Sequence, Sequence], count: number, limit?: Sequence): void {
  const end = limit ? Math.min(count, Number(read(limit, 0))) : count;
  // Nothing is stored until all is read, as on the device: of one item, since a zip may be permuted in place, or of
  // all, where an index may lead to another's.
  const hasTables = writeAccesses(output, readAccesses(input)).some(({ reach }) => reach !== undefined);
  const waiting: (() => void)[] = [];
  for (let at = 0; at < end; at++) {
    for (const store of stores(output, at, { value: read(input, at), origin: input, at })) {
      if (hasTables) waiting.push(store);
      else store();
    }
  }
  for (const store of waiting) store();
}
