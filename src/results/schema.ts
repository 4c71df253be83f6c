import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import amdResult from '../../schemas/amd-result.schema.json' with { type: 'json' };
import capture from '../../schemas/capture.schema.json' with { type: 'json' };
import comparison from '../../schemas/comparison.schema.json' with { type: 'json' };
import resultLine from '../../schemas/result-line.schema.json' with { type: 'json' };
import result from '../../schemas/result.schema.json' with { type: 'json' };
import tuned from '../../schemas/tuned.schema.json' with { type: 'json' };

// Each schema is compiled on first use, and is known by its `$id`, the name of its file.
const ajv = new Ajv2020({
  meta: false,
  validateSchema: false,
  code: { optimize: false },
  allowUnionTypes: true,
  strictTuples: false,
  verbose: true,
  schemas: [amdResult, capture, comparison, resultLine, result, tuned],
});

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
  return firstProblem(ajv.getSchema(reference) as ValidateFunction, value);
}

/** The same for a schema that is not a file. Each is compiled once. */
export function problemAgainst(schema: object, value: unknown): string | undefined {
  return firstProblem(ajv.compile(schema), value);
}

function firstProblem(validate: ValidateFunction, value: unknown): string | undefined {
  const error = validate(value) ? undefined : validate.errors?.[0];
  return error && explain(error);
}
