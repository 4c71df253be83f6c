// The sequences that apply an operator to each item.
import { guardedOperator, type Result } from '../codegen/operators.js';
import { everyItem, isReal, type Items, readItems } from '../codegen/read.js';
import type { Operand, OperatorShape } from '../codegen/shape.js';
import type { Site } from '../codegen/site.js';
import { write, writtenVectors } from '../codegen/write.js';
import { wrapped } from '../elements/words.js';
import { type Access, readAccesses, writeAccesses } from '../iterators/accesses.js';
import type { Operator } from '../iterators/operators.js';
import type { Sequence } from '../iterators/sequence.js';
import { operatorAccesses } from '../iterators/tables.js';
import type { Arguments } from '../launch/arguments.js';
import type { Fusion, OperandOf, SequenceOf } from './fusion.js';
import { passOperator } from './operators.js';

type Mapped = SequenceOf<'transform' | 'predicate'>;

function reads({ operator, inputs }: Mapped, accesses: Access[]): Access[] {
  operatorAccesses(operator, accesses);
  for (const input of inputs) readAccesses(input, accesses);
  return accesses;
}

const pass = (args: Arguments, { operator }: Mapped): object => ({ operator: passOperator(args, operator) });

/** What `operator` gives for each item of `input`. */
function applied(site: Site, operator: OperatorShape, input: Operand, result: Result): Items {
  const call = guardedOperator(site.program, operator, { x: input.type }, result);
  const items = readItems(site, input);
  return (item) => `${call}(${isReal(site, item)}, ${items(item)})`;
}

const transforming: Fusion = {
  reads,
  pass,
  items(site, { type, operator, inputs: [input] }: OperandOf<'transform'>, onlyStored) {
    const mapped = applied(site, operator, input, type);
    return onlyStored ? mapped : (item) => wrapped(type, site.body.let(mapped(item)));
  },
};

export function transformed(input: Sequence, operator: Operator): Sequence {
  const type = operator.result ?? input.type;
  return { kind: 'transform', type, operator, index: input.index, inputs: [input], fusion: transforming };
}

const predicating: Fusion = {
  reads,
  writes: ({ operator, inputs: [data, test] }: SequenceOf<'predicate'>, accesses) =>
    readAccesses(test, writeAccesses(data, operatorAccesses(operator, accesses))),
  pass,
  items(site, { type, operator, inputs: [data, test] }: OperandOf<'predicate'>, onlyStored) {
    const items = readItems(site, data, onlyStored);
    const holds = applied(site, operator, test, 'bool');
    const carrier = type.wgsl.type;
    const orZero = `pb_or_zero_${carrier}`;
    site.program.declare(
      `fn ${orZero}(x: ${carrier}, keep: bool) -> ${carrier} { if (keep) { return x; } return ${carrier}(); }`,
    );
    return (item) => `${orZero}(${items(item)}, ${holds(item)})`;
  },
  stored: ({ inputs: [data] }: OperandOf<'predicate'>) => writtenVectors(data),
  write(site, { operator, inputs: [data, test] }: OperandOf<'predicate'>, from, wanted, crowded) {
    const holds = applied(site, operator, test, 'bool');
    const passed = everyItem(site, (item) => `select(0u, ${2 ** item}u, ${holds(item)})`);
    write(site, data, from, site.body.let(`${wanted} & (${passed.join(' | ')})`), crowded);
  },
};

/** Is `data` where `operator` holds for `test`. */
export function predicated(data: Sequence, test: Sequence, operator: Operator): Sequence {
  const { type, index } = data;
  return { kind: 'predicate', type, operator, index, inputs: [data, test], fusion: predicating };
}
