// Differences and products of the types that WGSL lacks. The library's own kernels need neither.
import type { ElementType, ElementWgsl } from './element-type.js';
import exactProduct from './exact-product.wgsl';
import products from './products.wgsl';

/** A type that WGSL lacks. Its integers wrap around, and its floats are rounded to the nearest, ties to even. */
export interface EmulatedType<T> extends ElementType<T> {
  readonly wgsl: ElementWgsl & { readonly subtract: string; readonly multiply: string };
  subtract(a: T, b: T): T;
  multiply(a: T, b: T): T;
}

function expressions({ name, size, layout, wgsl }: ElementType): [difference: string, product: string] {
  if (layout.kind === 'float') {
    return [
      `${wgsl.add}(a, b ^ ${size === 8 ? 'vec2u(0u, 0x80000000u)' : '0x8000u'})`,
      `pb_${name}_from_exact(pb_exact_multiply(pb_${name}_to_exact(a), pb_${name}_to_exact(b)))`,
    ];
  }
  return size === 8
    ? ['a - b - vec2u(0u, u32(a.x < b.x))', 'pb_wide_low_product(a, b)']
    : ['~pb_wide_add(~a, b)', 'pb_wide_multiply(a, b)'];
}

export function withArithmetic<T extends number | bigint>(type: ElementType<T>): EmulatedType<T> {
  const [subtract, multiply] = [`pb_${type.name}_subtract`, `pb_${type.name}_multiply`];
  const [difference, product] = expressions(type);
  const signature = `(a: ${type.wgsl.type}, b: ${type.wgsl.type}) -> ${type.wgsl.type}`;
  const functions = `fn ${subtract}${signature} { return ${difference}; }
fn ${multiply}${signature} { return ${product}; }`;
  // Only floats declare pb_Exact, and a user's kernel gets every declaration, called or not.
  const needed = type.layout.kind === 'float' ? [products, exactProduct] : [products];
  return {
    ...type,
    wgsl: { ...type.wgsl, subtract, multiply, declarations: [...type.wgsl.declarations, ...needed, functions] },
    // A double holds the difference and the product of two halves exactly.
    subtract: (a, b) => type.convert(a - b),
    multiply: (a, b) => type.convert(a * b),
  };
}
