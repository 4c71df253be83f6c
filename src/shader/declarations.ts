import type { ArrayInfo, StructInfo, TypeInfo, VariableInfo } from 'wgsl_reflect';
import { withoutComments } from '../wgsl/comments.js';
import { reflect } from '../wgsl/reflect.js';
import { type Access, accessesOf, tokensOf } from './accesses.js';
import { type Constant, evaluateWgsl, typeOf } from './constants.js';

export interface EntryPoint {
  readonly name: string;
  /** The arguments of `@workgroup_size`. */
  readonly workgroupSize: string;
  readonly accesses: ReadonlyMap<string, Access>;
}

/** What a shader says of itself. */
export interface Declarations {
  /** In the order of their groups and numbers. */
  readonly bindings: readonly Binding[];
  readonly constants: ReadonlyMap<string, Constant>;
  readonly entries: readonly EntryPoint[];
}

export interface Binding extends Pick<VariableInfo, 'name' | 'type' | 'group' | 'binding' | 'access'> {
  readonly kind: 'uniform' | 'storage' | 'texture' | 'sampler';
}

const CONSTANT = /^(?:@\s*id\s*\(\s*(\d+)[iu]?\s*\)\s*)?(const|override)\s+([^\s:=;]+)\s*(?::([^=;]+))?(?:=([^;]+))?;/;

/** The module's declarations, each up to its semicolon or its closing brace. */
function split(code: string): string[] {
  const parts: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1;
    if (depth !== 0) continue;
    parts.push(code.slice(from, index + 1).trim());
    from = index + 1;
  }
  if (depth !== 0 || code.slice(from).trim()) throw new Error('Its last declaration does not end.');
  return parts;
}

/** What stands between an opening bracket, which is before `from`, and its closing one. */
function argumentsAt(text: string, from: number): string {
  let end = from;
  for (let depth = 1; end < text.length; end++) {
    depth += Number(text[end] === '(') - Number(text[end] === ')');
    if (depth === 0) break;
  }
  return text.slice(from, end);
}

function constantsIn(parts: readonly string[]): Map<string, Constant> {
  const constants = new Map<string, Constant>();
  for (const [, id, keyword, name = '', type, initial] of parts.map((part) => CONSTANT.exec(part) ?? [])) {
    if (!keyword) continue;
    const isOverride = keyword === 'override';
    constants.set(name, {
      isOverride,
      id,
      initial: initial?.trim(),
      type: type?.trim() ?? typeOf(initial ?? '', constants),
    });
  }
  return constants;
}

export const constantsOf = (source: string): Map<string, Constant> => constantsIn(split(withoutComments(source)));

/** The parser takes only a plain number as an array's count or in an attribute. */
function withNumbers(text: string, constants: ReadonlyMap<string, Constant>): string {
  const numberOf = (expression: string, depth = 0): number[] =>
    evaluateWgsl(expression, constants, (name) => {
      const [, whole = '', lane] = /^(.*?)(?:\.([xyzw]))?$/.exec(name) ?? [];
      const initial = constants.get(whole)?.initial;
      if (initial === undefined || depth > constants.size) throw new Error(`The value of ${name} is not known.`);
      return numberOf(initial, depth + 1).filter((_, at) => !lane || at === 'xyzw'.indexOf(lane));
    });
  const count = /(\barray\s*<(?:[^<>,]|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)+,)((?:[^<>(),;]|\([^();]*\))+)>/g;
  const folded = (part: string): string =>
    part.replace(count, (_, head: string, value: string) => `array${folded(head.slice(5))}${numberOf(value)}>`);
  return folded(text).replace(
    /(@\s*(?:group|binding|size|align)\s*\()([^()]+)\)/g,
    (_, head: string, value: string) => `${head}${numberOf(value)})`,
  );
}

/** The parser takes any name for a type. */
function requireStorable(type: TypeInfo): void {
  const { members, format, stride } = type as Partial<StructInfo & ArrayInfo>;
  const isKnown = type.isArray
    ? format && Number(stride) > 0
    : (type.isStruct || /^([uif]32|f16|atomic|(vec|mat\dx)\d[uifh]?)$/.test(type.name)) && type.size >= 0;
  if (!isKnown) throw new Error(`A buffer cannot hold the type ${type.name}.`);
  for (const inner of members?.map((member) => member.type) ?? (format ? [format] : [])) requireStorable(inner);
}

/** Throws if the declarations cannot be read, which the compiler usually explains better. */
export async function declarationsOf(source: string): Promise<Declarations> {
  const parts = split(withoutComments(source));
  const constants = constantsIn(parts);
  const functions = parts.flatMap((part) => {
    const { 0: head = '', 1: name, index = 0 } = /\bfn\s+([^\s(]+)/.exec(part) ?? ({} as Partial<RegExpExecArray>);
    return name ? { name, attributes: part.slice(0, index), tokens: tokensOf(part.slice(index + head.length)) } : [];
  });
  const bodies = new Map(functions.map(({ name, tokens }) => [name, tokens]));
  const entries = functions
    .filter(({ attributes }) => /@\s*compute\b/.test(attributes))
    .map(({ name, attributes }) => {
      const size = /@\s*workgroup_size\s*\(/.exec(attributes);
      if (!size) throw new Error(`${name} has no @workgroup_size.`);
      const workgroupSize = argumentsAt(attributes, size.index + size[0].length);
      return { name, workgroupSize, accesses: accessesOf(name, bodies) };
    });

  // A type that only workgroup memory has may be counted by an override, and is of no interest here.
  const typed = parts.filter((part) => /^(struct|alias)\b|^@\s*(group|binding)\b/.test(part));
  const isNeeded = (part: string): boolean =>
    !part.startsWith('alias') || !tokensOf(part).some((token) => constants.get(token)?.isOverride);
  const shader = await reflect(withNumbers(typed.filter(isNeeded).join('\n'), constants));
  const kinds = {
    uniform: shader.uniforms,
    storage: shader.storage,
    texture: shader.textures,
    sampler: shader.samplers,
  };
  const bindings = Object.entries(kinds).flatMap(([kind, variables]) =>
    variables.map(({ name, type, group, binding, access }): Binding => {
      const isTexture = type.name.startsWith('texture_') && !type.isStruct;
      return { name, type, group, binding, access, kind: isTexture ? 'texture' : (kind as Binding['kind']) };
    }),
  );
  for (const { kind, type } of bindings) if (kind === 'uniform' || kind === 'storage') requireStorable(type);
  return { bindings: bindings.sort((a, b) => a.group - b.group || a.binding - b.binding), constants, entries };
}
