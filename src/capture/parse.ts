import { messageOf, UsageError } from '../base/errors.js';
import { type Capture, CAPTURE_FORMAT, CAPTURE_VERSION } from '../protocol/capture.js';
import { refuseTooDeep } from '../results/depth.js';
import { schemaProblem } from '../results/schema.js';
import { LIMITS } from './limits.js';
import { flawOf } from './soundness.js';

const SCHEMA = 'capture.schema.json';

/** The definition of each kind in the schema's two unions, but for the plain objects. */
const DEFINITIONS = {
  objects: new Map([
    ['buffer', 'capturedBuffer'],
    ['texture', 'capturedTexture'],
    ['view', 'capturedView'],
    ['shaderModule', 'capturedShader'],
    ['layoutOfPipeline', 'capturedAutoLayout'],
    ['renderBundle', 'capturedBundle'],
  ]),
  steps: new Map([
    ['writeBuffer', 'writeBufferStep'],
    ['writeTexture', 'writeTextureStep'],
  ]),
};

/** A validator blames the first member of a union, so an item that is wrong is held to the definition of its own kind. */
function problemOf(capture: Capture): string | undefined {
  const problem = schemaProblem(SCHEMA, capture);
  const [path, name, index] = /^\.(objects|steps)\[(\d+)]/.exec(problem ?? '') ?? [];
  if (!path) return problem;
  const list = name as keyof typeof DEFINITIONS;
  const item = capture[list][Number(index)];
  const definition = DEFINITIONS[list].get(item?.kind ?? '') ?? (list === 'steps' ? 'submitStep' : 'capturedPlain');
  return path + schemaProblem(`${SCHEMA}#/$defs/${definition}`, item)?.replace(/^the top level/, '');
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
