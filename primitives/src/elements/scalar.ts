import { type ElementType, type ElementWgsl, fieldsOf } from './element-type.js';
import wide from './wide.wgsl';

export function numeric(value: unknown, typeName: string): number | bigint {
  if (typeof value === 'boolean') return Number(value);
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  throw new TypeError(`${typeName} takes a number, a bigint or a boolean, not a value of the type ${typeof value}.`);
}

/** The bodies of a scalar type's WGSL functions. Binary ones see `a` and `b`, conversions `x`. */
interface ScalarCode {
  readonly carrier: string;
  readonly equal: string;
  readonly less: string;
  readonly add: string;
  /** Module-scope code that they call. */
  readonly helpers?: readonly string[];
  /** The conversions to and from 128 bits for an integer, which compile to next to nothing, or `pb_Exact` for a float. */
  readonly via: 'wide' | 'exact';
  readonly to: string;
  readonly from: string;
}

export function scalarWgsl(name: string, code: ScalarCode): ElementWgsl {
  const { carrier: type, via, helpers = [] } = code;
  const between = via === 'wide' ? 'vec4u' : 'pb_Exact';
  const declare = (operation: string, parameters: string, result: string, body: string): string =>
    `fn pb_${name}_${operation}(${parameters}) -> ${result} { ${body} }`;
  const pair = `a: ${type}, b: ${type}`;
  const functions = [
    declare('equal', pair, 'bool', code.equal),
    declare('less', pair, 'bool', code.less),
    declare('add', pair, type, code.add),
    declare(`to_${via}`, `x: ${type}`, between, code.to),
    declare(`from_${via}`, `x: ${between}`, type, code.from),
  ];
  return {
    type,
    equal: `pb_${name}_equal`,
    less: `pb_${name}_less`,
    add: `pb_${name}_add`,
    declarations: [wide, ...helpers, functions.join('\n')],
    convert(from: ElementType, value: string): string {
      if (fieldsOf(from))
        throw new TypeError(`${from.name} does not convert to ${name}. Pick a field with an operator.`);
      if (from.name === name) return value;
      const { layout } = from;
      const isInteger = layout.kind === 'integer';
      let common = `pb_${from.name}_to_${isInteger ? 'wide' : 'exact'}(${value})`;
      if (isInteger && via === 'exact') common = `pb_exact_from_wide(${common}, ${layout.signed})`;
      if (!isInteger && via === 'wide') common = `pb_exact_to_wide(${common})`;
      return `pb_${name}_from_${via}(${common})`;
    },
  };
}
