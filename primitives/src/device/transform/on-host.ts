import type { Operator } from '../../iterators/operators.js';
import { copiesBitwise, type Sequence } from '../../iterators/sequence.js';

function call(operator: Operator, x: unknown): unknown {
  if (operator.host) return operator.host(x);
  throw new TypeError(`On host vectors the operator "${operator.wgsl}" needs a "host" function too.`);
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
    default:
      throw new Error(`The host cannot read a ${sequence.kind} iterator.`);
  }
}

/** A value with the sequence that it came from unchanged, if any, whose bytes may be copied instead. */
interface Item {
  readonly value: unknown;
  readonly origin?: Sequence;
}

/** Structs convert by position, as on the device, also where their fields have the same names in another order. */
const byPosition = (value: unknown): unknown =>
  typeof value === 'object' && value !== null ? Object.values(value).map(byPosition) : value;

function stores(output: Sequence, position: number, { value, origin }: Item): (() => void)[] {
  const { type } = output;
  if (output.kind === 'host') {
    const index = output.index + position;
    if (origin?.kind !== 'host' || !copiesBitwise(origin, output)) {
      return [() => output.vector.set(index, type.assign(type.convert(byPosition(value))))];
    }
    const start = (origin.index + position) * type.size;
    const bytes = origin.vector.bytes.slice(start, start + type.size);
    return [() => output.vector.bytes.set(bytes, index * type.size)];
  }
  if (output.kind === 'zip') {
    const fields = typeof value === 'object' ? Object.values(value as object) : undefined;
    return output.inputs.flatMap((part, index) => {
      const from = origin?.kind === 'zip' ? origin.inputs[index] : undefined;
      return stores(part, position, { value: fields ? fields[index] : value, origin: from });
    });
  }
  const passes = output.kind === 'predicate' && call(output.operator, read(output.inputs[1], position));
  return passes ? stores(output.inputs[0], position, { value, origin }) : [];
}

export function assignOnHost([input, output]: readonly [Sequence, Sequence], count: number, limit?: Sequence): void {
  const end = limit ? Math.min(count, Number(read(limit, 0))) : count;
  for (let position = 0; position < end; position++) {
    // Nothing is stored until all is read, as on the device: a zip may be permuted in place.
    for (const store of stores(output, position, { value: read(input, position), origin: input })) store();
  }
}
