import type { Planned } from '../../../plan/plan.js';
import { type Ending, outcomeOf } from '../../../protocol/ending.js';
import type { Calls } from '../../../protocol/link.js';
import type { Methods } from '../../../protocol/messages.js';
import type { OutputsAnswer } from '../../../protocol/outputs.js';
import type { RoundEndings } from '../../../protocol/round.js';
import { problemAgainst } from '../../../results/schema.js';
import { lineProblem } from '../../../results/validate.js';

// All that a visitor sends is held to these before anything else sees it.

type Shapes = Readonly<Record<string, object>>;

const text = (maxLength: number): object => ({ type: 'string', maxLength });
const listOf = (items: object, maxItems: number): object => ({ type: 'array', items, maxItems });
const record = (required: Shapes, optional: Shapes = {}): object => ({
  type: 'object',
  required: Object.keys(required),
  additionalProperties: false,
  properties: { ...required, ...optional },
});
/** Records that are told apart by one key. */
const union = (key: string, cases: Readonly<Record<string, readonly [Shapes, Shapes?]>>): object => ({
  type: 'object',
  required: [key],
  properties: { [key]: { enum: Object.keys(cases) } },
  allOf: Object.entries(cases).map(([name, [required, optional]]) => ({
    if: { type: 'object', required: [key], properties: { [key]: { const: name } } },
    then: record({ [key]: {}, ...required }, optional),
  })),
});

const [name, prose, flag] = [text(200), text(20_000), { type: 'boolean' }];
const [amount, whole] = [
  { type: 'number', minimum: 0, maximum: 2 ** 64 },
  { type: 'integer', minimum: 0, maximum: 2 ** 53 },
];

const report = union('type', {
  reply: [{ worker: whole }, { value: {} }],
  progress: [
    { worker: whole, progress: record({ batches: whole, window: whole, callNs: amount, noisePercent: amount }) },
  ],
  fault: [{ worker: whole, reason: prose }, { suspectId: prose }],
  output: [{ worker: whole, line: prose }],
  unloaded: [{ worker: whole }],
  visibility: [{ isHidden: flag }],
});

const CALLS: Record<keyof Calls, object> = {
  hello: record({}, { problem: name }),
  join: record({ visitor: name, load: name }, { device: prose, pass: name }),
  poll: record({ load: name, seen: whole }),
  tell: record({ load: name, sent: whole, reports: listOf(report, 1000) }),
};

const remarks = { doubts: listOf(prose, 100), needsFreshWorker: flag };
const figures = { type: 'object', propertyNames: { not: { enum: ['kind', 'index', 'name', 'meta', 'id', 'plugin'] } } };
const code = { type: 'string' };
// A hash and a stage's kind become parts of file names.
const stage = record(
  {
    kind: { enum: ['compute', 'vertex', 'fragment'] },
    constants: { type: 'object', additionalProperties: { type: 'number' } },
  },
  { entryPoint: prose },
);
const modules = listOf(record({ code, stages: listOf(stage, 10_000) }), 10_000);
const sources = listOf(
  record({ label: prose, shader: { type: 'string', pattern: '^[0-9a-f]{16}$' }, modules }),
  100_000,
);
const mistake = record({ type: name, message: code, line: whole, column: whole, length: whole });
const shader = record({ code, messages: listOf(mistake, 1000) });
const unmeasured = {
  skipped: [{ reason: { ...prose, minLength: 1 } }, remarks],
  failed: [
    { reason: { ...prose, minLength: 1 }, cause: { enum: ['check', 'webgpu', 'misuse', 'error'] } },
    { ...remarks, shader },
  ],
} as const;
const ending = union('status', {
  measured: [
    { figures, resets: flag },
    { ...remarks, sources },
  ],
  ...unmeasured,
});
// The command writes a picture to a file, so it must at least start as a PNG does.
const png = { type: 'string', pattern: '^iVBORw0KGg' };
const difference = record(
  { resource: prose, message: prose },
  {
    items: whole,
    differing: whole,
    first: record({ at: prose, base: name, new: name }),
    pictures: record({ base: png, new: png, difference: png }),
  },
);
const outputs = record(
  {
    state: { enum: ['same', 'changed', 'partly_compared', 'not_compared'] },
    same: listOf(prose, 100),
    reordered: listOf(prose, 100),
    left_out: listOf(record({ resource: prose, reason: name }), 100),
    differences: listOf(difference, 100),
  },
  { reason: prose },
);
const adapter = record(
  { vendor: name, architecture: name, device: name, description: name, isFallbackAdapter: flag },
  { driver: name },
);

const REPLIES: Record<Exclude<keyof Methods, 'open' | 'plan'>, object> = {
  survey: record(
    {
      browser: record({}, { userAgent: text(1000), deviceMemory: { type: 'number', minimum: 0.1, maximum: 4096 } }),
      adapters: listOf(adapter, 8),
    },
    { problem: prose },
  ),
  adopt: record({
    subgroupSizes: { ...listOf(whole, 2), minItems: 2 },
    features: listOf(name, 200),
    offeredFeatures: listOf(name, 200),
    limits: { type: 'object', maxProperties: 200, propertyNames: name, additionalProperties: amount },
    timer: record(
      { kind: { enum: ['timestamp', 'wall_clock'] } },
      { stepNs: amount, wallStepNs: amount, waitNs: amount, note: prose },
    ),
  }),
  measure: ending,
  round: { ...listOf({ if: { type: 'null' }, else: ending }, 2), minItems: 2 },
  outputs: union('status', { compared: [{ report: outputs }, remarks], ...unmeasured }),
  ceiling: ending,
};

const ANY_ROW = { index: 0, id: 'any', name: '', meta: { algo: 'any' }, plugin: 'any' } as Planned;

export const isCall = (path: string): path is keyof Calls => Object.hasOwn(CALLS, path);

export const callProblem = (call: keyof Calls, body: unknown): string | undefined => problemAgainst(CALLS[call], body);

/** `method` is that of the request in flight. */
export function replyProblem(method: keyof Methods | undefined, value: unknown): string | undefined {
  if (method === undefined || method === 'open') return 'it answers no request';
  if (method === 'plan') return value === undefined ? undefined : 'it has a value where none is expected';
  const problem = problemAgainst(REPLIES[method], value);
  if (problem) return problem;
  if (method === 'survey' || method === 'adopt') return undefined;
  if (method === 'outputs') return picturesProblem(value as OutputsAnswer);
  const endings = [value].flat() as (Ending | null)[];
  const problems = endings.map((each) => (each ? lineProblem(outcomeOf(ANY_ROW, each, 0)) : undefined));
  return problems.find(Boolean) ?? (method === 'round' ? turnsProblem(value as RoundEndings) : undefined);
}

/** Only one set of pictures becomes files. Any other would be taken for paths. */
function picturesProblem(answer: OutputsAnswer): string | undefined {
  const drawn = answer.status === 'compared' ? answer.report.differences.filter(({ pictures }) => pictures) : [];
  return drawn.length > 1 ? 'it has more than one set of pictures' : undefined;
}

/** Each batch of one row is divided by its neighbour of the other. */
function turnsProblem([base, next]: RoundEndings): string | undefined {
  if ([base, next].some((side) => side && side.status !== 'measured')) return undefined;
  if (base?.status !== 'measured' || next?.status !== 'measured') return 'it lacks a side, and gives no reason';
  const [a, b] = [base.figures.samples_ns, next.figures.samples_ns];
  const figures = [...a, ...b, ...[base, next].flatMap(({ figures }) => [figures.items, figures.items_per_second])];
  return a.length === b.length && a.length > 1 && figures.every((each) => each > 0)
    ? undefined
    : 'its batches do not pair';
}
