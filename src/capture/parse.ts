import schema from '../../schemas/capture.schema.json' with { type: 'json' };
import { messageOf, UsageError } from '../base/errors.js';
import { type Capture, CAPTURE_FORMAT, CAPTURE_VERSION } from '../protocol/capture.js';
import { refuseTooDeep } from '../results/depth.js';
import { schemaProblem } from '../results/schema.js';
import { LIMITS } from './limits.js';
import { flawOf } from './soundness.js';

const { $defs } = schema;

/** The names of the definitions in one of the schema's unions, by the kinds that they allow. */
function membersOf({ oneOf }: { oneOf: { $ref: string }[] }): Map<unknown, string> {
  const entries = oneOf.flatMap(({ $ref }) => {
    const { properties } = Reflect.get($defs, $ref.split('/').at(-1) as string);
    return (properties.kind.enum ?? [properties.kind.const]).map((kind: string) => [kind, $ref]);
  });
  return new Map(entries);
}

/** A validator blames the first member of a union, so an item that is wrong is held to the definition of its own kind. */
function problemOf(capture: Capture): string | undefined {
  const problem = schemaProblem(schema.$id, capture);
  const [path, list, index] = /^\.(objects|steps)\[(\d+)]/.exec(problem ?? '') ?? [];
  if (!path) return problem;
  const [items, union] = list === 'steps' ? [capture.steps, $defs.step] : [capture.objects, $defs.capturedObject];
  const [item, members] = [items[Number(index)], membersOf(union)];
  const definition = members.get(item?.kind);
  if (!definition) return `${path}.kind must be one of ${[...members.keys()].join(', ')}`;
  return path + schemaProblem(schema.$id + definition, item);
}

function parseJson(text: string, label: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error).replace(/\s+/g, ' ');
    const isCut = /end of JSON/.test(message) || Number(/position (\d+)/.exec(message)?.[1]) >= text.trimEnd().length;
    const cause = isCut ? 'is truncated: its JSON stops before the end' : `is not valid JSON: ${message}`;
    throw new UsageError(`${label} ${cause}. Copy or capture it again.`);
  }
}

/** Throws a `UsageError` for anything but a sound capture.json. */
export function parseCapture(text: string, label: string): Capture {
  const capture = parseJson(text, label) as Capture | null;
  if (capture?.format !== CAPTURE_FORMAT)
    throw new UsageError(`${label} is not a capture: its .format is not "${CAPTURE_FORMAT}".`);
  if (typeof capture.schema_version === 'number' && capture.schema_version > CAPTURE_VERSION) {
    const cause = `.schema_version is ${capture.schema_version}, and this primbench reads ${CAPTURE_VERSION}`;
    throw new UsageError(`${label} has a newer schema version: ${cause}. Update primbench.`);
  }
  refuseTooDeep(capture, label);
  const problem = problemOf(capture) ?? flawOf(capture);
  if (problem) throw new UsageError(`${label} is not a valid capture: ${problem}.`);
  if (capture.data.reduce((sum, { size }) => sum + size, 0) > LIMITS.dataBytes)
    throw new UsageError(`${label} has more data than the limit of ${LIMITS.dataBytes / 2 ** 30} GiB.`);
  return capture;
}
