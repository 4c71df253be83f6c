import { type ElementType, type ElementWgsl, fieldsOf } from './element-type.js';
import exact from './exact.wgsl';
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
  readonly helpers?: string;
  readonly toExact: string;
  readonly fromExact: string;
  /** Integers convert among themselves through 128 bits, which compiles to next to nothing. */
  readonly toWide?: string;
  readonly fromWide?: string;
}

export function scalarWgsl(name: string, code: ScalarCode): ElementWgsl {
  const { carrier: type, toWide, fromWide } = code;
  const declare = (operation: string, parameters: string, result: string, body: string): string =>
    `fn pb_${name}_${operation}(${parameters}) -> ${result} { ${body} }`;
  const pair = `a: ${type}, b: ${type}`;
  const functions = [
    declare('equal', pair, 'bool', code.equal),
    declare('less', pair, 'bool', code.less),
    declare('add', pair, type, code.add),
    declare('to_exact', `x: ${type}`, 'pb_Exact', code.toExact),
    declare('from_exact', 'x: pb_Exact', type, code.fromExact),
    toWide ? declare('to_wide', `x: ${type}`, 'vec4u', toWide) : '',
    fromWide ? declare('from_wide', 'x: vec4u', type, fromWide) : '',
  ];
  return {
    type,
    equal: `pb_${name}_equal`,
    less: `pb_${name}_less`,
    add: `pb_${name}_add`,
    declarations: [wide, exact, code.helpers ?? '', functions.join('\n')],
    convert(from: ElementType, value: string): string {
      if (fieldsOf(from))
        throw new TypeError(`${from.name} does not convert to ${name}. Pick a field with an operator.`);
      if (from.name === name) return value;
      const via = fromWide && from.layout.kind === 'integer' ? 'wide' : 'exact';
      return `pb_${name}_from_${via}(pb_${from.name}_to_${via}(${value}))`;
    },
  };
}
