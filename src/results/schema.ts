import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Ajv2020, ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';

const require = createRequire(import.meta.url);
let ajv: Ajv2020 | undefined;

// ajv loads on first use, so that commands that validate nothing do not wait for it.
function validator(reference: string): ValidateFunction {
  if (!ajv) {
    const library = require('ajv/dist/2020.js') as { Ajv2020: typeof Ajv2020 };
    const lean = { meta: false, validateSchema: false, code: { optimize: false } };
    ajv = new library.Ajv2020({ ...lean, allowUnionTypes: true, verbose: true });
    load(ajv, 'result.schema.json');
  }
  load(ajv, reference.replace(/#.*/, ''));
  return ajv.getSchema(reference) as ValidateFunction;
}

function load(into: Ajv2020, file: string): void {
  if (into.schemas[file]) return;
  into.addSchema(JSON.parse(readFileSync(require.resolve(`primbench/schemas/${file}`), 'utf8')), file);
}

/** A JSON pointer as `jq` spells it: `.specializations[3].meta`. */
function pathOf(pointer: string, child?: string): string {
  const keys = pointer.split('/').slice(1);
  const steps = [...keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')), ...(child ? [child] : [])];
  const spell = (key: string): string =>
    /^\d+$/.test(key) ? `[${key}]` : `.${/^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key)}`;
  return steps.map(spell).join('') || 'the top level';
}

function explain({ instancePath, params, message, data, parentSchema }: ErrorObject): string {
  const unknownKey = params.additionalProperty ?? params.unevaluatedProperty;
  if (unknownKey !== undefined) return `${pathOf(instancePath, unknownKey)} is not a known key`;
  if (params.missingProperty) return `${pathOf(instancePath, params.missingProperty)} is missing`;
  const allowed: unknown[] | undefined = 'allowedValue' in params ? [params.allowedValue] : params.allowedValues;
  const plain =
    params.pattern && parentSchema?.description ? `must have its form (${parentSchema.description})` : message;
  const rule = allowed ? `must be ${allowed.map((value) => JSON.stringify(value)).join(' or ')}` : plain;
  const found = typeof data === 'number' ? String(data) : (JSON.stringify(data) ?? 'undefined');
  return `${pathOf(instancePath)} ${rule}, but is ${found.length > 60 ? `${found.slice(0, 59)}…` : found}`;
}

/**
 * The first way in which a value breaks a schema, with its JSON path, or undefined if it is valid.
 * `reference` is a file in schemas/, with a fragment for one of its definitions.
 */
export function schemaProblem(reference: string, value: unknown): string | undefined {
  const validate = validator(reference);
  const error = validate(value) ? undefined : validate.errors?.[0];
  return error && explain(error);
}
