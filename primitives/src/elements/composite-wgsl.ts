import { accessOf, type ElementType, type ElementWgsl, type Field, fieldsOf } from './element-type.js';
import type { CheckedFunction } from './user-wgsl/index.js';

const namesByDefinition = new Map<string, string>();

/** Equal definitions get one WGSL name, so that they are one type in a kernel and share its pipeline. */
function nameFor(definition: string): string {
  const name = namesByDefinition.get(definition) ?? `pb_Struct${namesByDefinition.size}`;
  namesByDefinition.set(definition, name);
  return name;
}

/** A `native` type has its name in WGSL already. */
export function compositeWgsl(
  name: string,
  size: number,
  fields: readonly Field[],
  { custom, native }: { custom?: CheckedFunction; native?: boolean } = {},
): ElementWgsl {
  const assignment = custom?.body;
  const used = [...fields.map((field) => field.type), ...(custom?.types ?? [])];
  const type = native
    ? name
    : nameFor(JSON.stringify([size, assignment, fields.map((field) => [field.name, field.type.wgsl.add])]));
  const prefix = native ? `pb_${name}` : type;
  const each = (operation: 'equal' | 'less' | 'add'): string[] =>
    fields.map((field) => `${field.type.wgsl[operation]}(a${accessOf(field)}, b${accessOf(field)})`);
  const equal = each('equal');
  const less = each('less').reduceRight((later, here, index) => `${here} | (${equal[index]} & (${later}))`);
  const assignFields = fields.map((field) => `${field.type.wgsl.assign ?? ''}(x.${field.name})`);
  const assign =
    assignment ?? (fields.some((field) => field.type.wgsl.assign) ? `return ${type}(${assignFields});` : undefined);
  const pair = `a: ${type}, b: ${type}`;
  const members = fields.map((field) => `${field.name}: ${field.type.wgsl.type}`);
  const declaration = `
${native ? '' : `struct ${type} { ${members.join(', ')} }`}
fn ${prefix}_equal(${pair}) -> bool { return ${equal.join(' & ')}; }
fn ${prefix}_less(${pair}) -> bool { return ${less}; }
fn ${prefix}_add(${pair}) -> ${type} { return ${type}(${each('add')}); }
${assign ? `fn ${prefix}_assign(x: ${type}) -> ${type} {\n${assign}\n}` : ''}`;

  return {
    type,
    equal: `${prefix}_equal`,
    less: `${prefix}_less`,
    add: `${prefix}_add`,
    assign: assign && `${prefix}_assign`,
    declarations: [...new Set(used.flatMap(({ wgsl }) => wgsl.declarations)), declaration],
    convert(from: ElementType, value: string): string {
      if (from.wgsl.add === `${prefix}_add`) return value;
      const sources = fieldsOf(from);
      if (sources && sources.length !== fields.length) {
        throw new TypeError(`${from.name} does not convert to ${name}: their numbers of fields differ.`);
      }
      const converted = fields.map((field, index) => {
        const source = sources?.[index];
        return field.type.wgsl.convert(source?.type ?? from, source ? value + accessOf(source) : value);
      });
      return `${type}(${converted})`;
    },
  };
}
