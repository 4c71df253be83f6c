import { itemCount } from '../../block/count.js';
import { packStore } from '../../block/tile-scan.js';
import { lifted, valueAt } from '../../block/values.js';
import { guardedOperator } from '../../codegen/operators.js';
import { part, verbatim } from '../../codegen/part.js';
import { everyItem, readItems } from '../../codegen/read.js';
import type { Limit, MonoidShape, Operand } from '../../codegen/shape.js';
import { Body, Fetch } from '../../codegen/site.js';
import { type ElementType, fieldsOf } from '../../elements/element-type.js';
import { wrapped } from '../../elements/words.js';
import { onCarrier } from '../../iterators/monoids.js';
import type { Generator } from '../../launch/kernels.js';
import source from './difference.wgsl';
import noting from './seams.wgsl';

interface DifferenceShape {
  readonly bs: number;
  readonly ppt: number;
  readonly items: number;
  readonly monoid: MonoidShape;
  /** What the operator returns, if not the carrier. */
  readonly result: ElementType | undefined;
  readonly input: Operand;
  /** The item before each tile, in the carrier. */
  readonly seams: Operand | undefined;
  readonly output: Operand | undefined;
  readonly limit: Limit | undefined;
}

export const seamKernel: Generator<DifferenceShape> = {
  name: 'adjacent difference: seams',
  generate: (program, { bs, ppt, items, monoid, input, seams, limit }) =>
    part(noting, {
      constants: { THREADS: bs, TILE: bs * ppt * items },
      needs: [
        valueAt(program, 'value_at', monoid, input),
        packStore(program, 'seam_store', onCarrier(monoid), seams as Operand, 1),
        itemCount(program, limit),
      ],
    }),
};

export const differenceKernel: Generator<DifferenceShape> = {
  name: 'adjacent difference',
  generate(program, { bs, ppt, items, monoid, result, input, seams, output, limit }) {
    const { carrier, combine } = monoid;
    const [fetch, body, type] = [new Fetch('input'), new Body(), result ?? carrier];
    const values = (count: number, pack: string, real: string): string[] => {
      const site = { program, body, fetch, items: count, pack, real };
      return everyItem(site, readItems(site, input)).map((item) => lifted(program, monoid, input.type, item));
    };
    const all = [...values(1, `(pack * ${items}u - 1u)`, 'u32(follows)'), ...values(items, 'pack', 'real')];
    const operator = guardedOperator(program, combine, { a: carrier, b: carrier }, type);
    const functions = `alias Value = ${program.use(carrier)};
alias Result = ${program.use(type)};
${fetch}
fn values_of(loaded: input_Loaded, pack: u32, real: u32, follows: bool) -> array<Value, ${items + 1}> {
${body}
  return array(${all.join(', ')});
}
fn difference(real: bool, a: Value, b: Value) -> Result {
  let both = ${operator}(real, a, b);
  return ${combine.total ? 'both' : wrapped(type, 'both')};
}
fn alone(x: Value) -> Result { return ${fieldsOf(carrier) && !fieldsOf(type) ? 'Result()' : type.wgsl.convert(carrier, 'x')}; }`;
    return part(source, {
      constants: { THREADS: bs, PACKS: ppt, PACK: items, HAS_SEAMS: seams !== undefined },
      needs: [
        verbatim(functions),
        packStore(
          program,
          'output_store',
          result ? { ...monoid, type, carrier: type } : monoid,
          output as Operand,
          items,
        ),
        itemCount(program, limit),
        seams
          ? valueAt(program, 'seam_at', onCarrier(monoid), seams)
          : verbatim('fn seam_at(tile: u32) -> Value { return Value(); }'),
      ],
    });
  },
};
