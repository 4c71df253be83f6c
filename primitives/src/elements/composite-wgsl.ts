import { type ElementType, type ElementWgsl, type Field, fieldsOf } from './element-type.js';
import type { CheckedFunction } from './user-wgsl/index.js';

const namesByDefinition = new Map<string, string>();

/** Equal definitions get one WGSL name, so that they are one type in a kernel and share its pipeline. */
function nameFor(definition: string): string {
  const name = namesByDefinition.get(definition) ?? `pb_Struct${namesByDefinition.size}`;
  namesByDefinition.set(definition, name);
  return name;
}

export function compositeWgsl(
  name: string,
  size: number,
  fields: readonly Field[],
  custom?: CheckedFunction,
): ElementWgsl {
  const assignment = custom?.body;
  const used = [...fields.map((field) => field.type), ...(custom?.types ?? [])];
  const type = nameFor(JSON.stringify([size, assignment, fields.map((field) => [field.name, field.type.wgsl.add])]));
  const each = (operation: 'equal' | 'less' | 'add'): string[] =>
    fields.map((field) => `${field.type.wgsl[operation]}(a.${field.name}, b.${field.name})`);
  const equal = each('equal');
  const less = each('less').reduceRight((later, here, index) => `${here} | (${equal[index]} & (${later}))`);
  const assignFields = fields.map((field) => `${field.type.wgsl.assign ?? ''}(x.${field.name})`);
  const assign =
    assignment ?? (fields.some((field) => field.type.wgsl.assign) ? `return ${type}(${assignFields});` : undefined);
  const pair = `a: ${type}, b: ${type}`;
  const declaration = `
struct ${type} { ${fields.map((field) => `${field.name}: ${field.type.wgsl.type}`).join(', ')} }
fn ${type}_equal(${pair}) -> bool { return ${equal.join(' & ')}; }
fn ${type}_less(${pair}) -> bool { return ${less}; }
fn ${type}_add(${pair}) -> ${type} { return ${type}(${each('add')}); }
${assign ? `fn ${type}_assign(x: ${type}) -> ${type} {\n${assign}\n}` : ''}`;

  return {
    type,
    equal: `${type}_equal`,
    less: `${type}_less`,
    add: `${type}_add`,
    assign: assign && `${type}_assign`,
    declarations: [...new Set(used.flatMap(({ wgsl }) => wgsl.declarations)), declaration],
    convert(from: ElementType, value: string): string {
      if (from.wgsl.type === type) return value;
      const sources = fieldsOf(from);
      if (sources && sources.length !== fields.length) {
        throw new TypeError(`${from.name} does not convert to ${name}: their numbers of fields differ.`);
      }
      const converted = fields.map((field, index) => {
        const source = sources?.[index];
        return field.type.wgsl.convert(source?.type ?? from, source ? `${value}.${source.name}` : value);
      });
      return `${type}(${converted})`;
    },
  };
}
