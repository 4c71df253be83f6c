import type { ElementType } from '../elements/element-type.js';
import { pack, unpack } from '../elements/words.js';
import { refuseExtra, requireKind, requireOptions } from '../support/argument-checks.js';

export interface ArrayBinding {
  readonly name: string;
  readonly group?: number;
  readonly binding: number;
  /** With `read`, only `NAME_load` is declared. Default: `read_write`. */
  readonly access?: 'read' | 'read_write';
}

function checkBinding(options: ArrayBinding): void {
  requireOptions(options, ['name', 'binding', 'group', 'access'], 'the options of declareArray');
  const { name, binding, group, access } = options;
  if (name === undefined || binding === undefined) throw new TypeError("declareArray needs a 'name' and a 'binding'.");
  requireKind('name', name, typeof name === 'string', 'a WGSL identifier');
  requireKind('binding', binding, Number.isInteger(binding) && binding >= 0, 'a whole number from 0 up');
  requireKind('group', group, Number.isInteger(group) && Number(group) >= 0, 'a whole number from 0 up');
  requireKind('access', access, access === 'read' || access === 'read_write', "'read' or 'read_write'");
}

/**
 * WGSL for your own kernel: a storage binding for one chunk of a vector of `type`, with the functions
 * `NAME_load(index)`, `NAME_store(index, value)` and `NAME_fill(first, last, value)`. Add `declareTypes(type)`.
 */
export function declareArray(type: ElementType, options: ArrayBinding, ...extra: []): string {
  checkBinding(options);
  refuseExtra('declareArray(type, options)', extra);
  const { name, group = 0, binding, access = 'read_write' } = options;
  const { size, wgsl } = type;
  const whole = size % 4 === 0;
  // Threads that store neighbouring small elements share a word.
  const atomic = !whole && access === 'read_write';
  const place = (word: number): string => `${name}[min(at / 4u + ${word}u, arrayLength(&${name}) - 1u)]`;
  const get = (word: number): string => (atomic ? `atomicLoad(&${place(word)})` : place(word));
  const shifted = (word: number): string => `((${get(word)} >> shift) | ((${get(word + 1)} << 1u) << (31u - shift)))`;
  const locate = `let at = index * ${size}u; let shift = at % 4u * 8u;`;
  const reading = `
@group(${group}) @binding(${binding}) var<storage, ${access}> ${name}: array<${atomic ? 'atomic<u32>' : 'u32'}>;
fn ${name}_load(index: u32) -> ${wgsl.type} { ${locate} return ${unpack(type, whole ? get : shifted)}; }`;
  if (access === 'read') return reading;

  const words = pack(type, ['stored']);
  const stores = Array.from({ length: Math.ceil(size / 4) }, (_, word) => {
    if (whole) return `${name}[at / 4u + ${word}u] = ${words(word)};`;
    return `${name}_merge(at / 4u + ${word}u, shift, ${256 ** Math.min(4, size - 4 * word) - 1}u, ${words(word)});`;
  });
  const merge = `
fn ${name}_merge(word: u32, shift: u32, mask: u32, bits: u32) {
  atomicAnd(&${name}[word], ~(mask << shift));
  atomicOr(&${name}[word], bits << shift);
  let spilled = (vec2u(mask, bits) >> vec2u(1u)) >> vec2u(31u - shift);
  if (spilled.x != 0u) {
    atomicAnd(&${name}[word + 1u], ~spilled.x);
    atomicOr(&${name}[word + 1u], spilled.y);
  }
}`;
  return `${reading}${whole ? '' : merge}
fn ${name}_store(index: u32, value: ${wgsl.type}) {
  ${locate}
  let stored = ${wgsl.assign ?? ''}(value);
  ${stores.join('\n  ')}
}
fn ${name}_fill(first: u32, last: u32, value: ${wgsl.type}) {
  for (var index = first; index < last; index++) { ${name}_store(index, value); }
}
`;
}
