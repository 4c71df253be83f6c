import { messageOf, UsageError } from '../base/errors.js';
import { type AmdResult, fromAmd } from './amd.js';
import { refuseTooDeep } from './depth.js';
import { refuseForeign } from './foreign.js';
import {
  buildResult,
  type Line,
  type Outcome,
  type Result,
  RESULTS_VERSION,
  SCHEMA_VERSION,
  withoutKind,
} from './model.js';
import { schemaProblem } from './schema.js';
import { lineProblem, resultProblem } from './validate.js';

export type Layout = 'json' | 'ndjson' | 'amd';

/** The keys that tell the layouts apart, in a value that is not yet checked. */
type Probe = { kind?: unknown; context?: Versions & { general?: { backend?: { name?: unknown } } } } | null | undefined;
type Versions = { schema_version?: unknown; results_version?: unknown };

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseJson(text: string, label: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error).replace(/\s+/g, ' ');
    const position = Number(/position (\d+)/.exec(message)?.[1]);
    if (/end of JSON/.test(message) || position >= text.trimEnd().length) {
      throw new UsageError(`${label} is truncated: its JSON stops before the end. Copy or produce it again.`);
    }
    if (!text.trimStart().startsWith('{')) {
      const start = JSON.stringify(text.slice(0, 30));
      throw new UsageError(`${label} is not a result in JSON or NDJSON: it starts with ${start}.`);
    }
    throw new UsageError(`${label} is not valid JSON: ${message}.`);
  }
}

const major = (version: unknown): number => Number.parseInt(JSON.stringify(version ?? 0).replace('"', ''));

function refuseNewer(versions: Versions | null, path: string, label: string): void {
  const known = { schema_version: SCHEMA_VERSION, results_version: RESULTS_VERSION };
  for (const key of ['schema_version', 'results_version'] as const) {
    if (!(major(versions?.[key]) > major(known[key]))) continue;
    const cause = `${path}.${key} is ${versions?.[key]}, and this primbench reads ${known[key]}`;
    throw new UsageError(`${label} has a newer schema version: ${cause}. Update primbench.`);
  }
}

function refuse(problem: string | undefined, label: string): void {
  if (problem) throw new UsageError(`${label} is not a valid result: ${problem}.`);
}

function parseLine(text: string, label: string): Line {
  const value = parseJson(text, label);
  refuseTooDeep(value, label, 1);
  refuseNewer(value as Versions | null, '', label);
  refuse(lineProblem(value), label);
  return value as Line;
}

/** A row can fail after its line was written. Any other id that comes twice stays, to be refused. */
function withoutSuperseded(outcomes: readonly Outcome[]): Outcome[] {
  const failedAt = new Map(outcomes.flatMap(({ kind, id }, at) => (kind === 'failed' ? [[id, at]] : [])));
  return outcomes.filter(({ id }, at) => at >= (failedAt.get(id) ?? 0));
}

/** NDJSON without its summary line is the result of an incomplete run. */
function parseLines(text: string, label: string): Result {
  const [context, ...rest] = text
    .split('\n')
    .flatMap((line, at) => (line.trim() ? [parseLine(line, `Line ${at + 1} of ${label}`)] : []));
  if (context?.kind !== 'context') throw new UsageError(`${label} must start with the line whose kind is "context".`);
  const summaries = rest.filter((line) => line.kind === 'summary');
  if (summaries.length > 1 || rest.some((line) => line.kind === 'context')) {
    throw new UsageError(`${label} holds more than one run. Keep a file for each, and join them with primbench merge.`);
  }
  const [summary] = summaries;
  const outcomes = withoutSuperseded(rest.filter((line) => line.kind !== 'context' && line.kind !== 'summary'));
  const complete = summary?.complete ?? false;
  return buildResult({ ...withoutKind(context), complete }, outcomes, summary?.elapsed_secs.host ?? 0, summary?.ended);
}

function parseDocument(text: string, label: string): { layout: Layout; value: unknown } {
  const value = parseJson(text, label) as Probe;
  refuseTooDeep(value, label, 3);
  const context = value?.context;
  if (context?.schema_version === undefined && context?.results_version === undefined) {
    throw new UsageError(`${label} is JSON, but not a primbench result: .context.results_version is missing.`);
  }
  refuseNewer(context, '.context', label);
  if (context.schema_version !== undefined || context.general?.backend?.name === 'webgpu') {
    return { layout: 'json', value };
  }
  const problem = schemaProblem('amd-result.schema.json', value);
  if (problem && major(context.results_version) < major(RESULTS_VERSION)) {
    throw new UsageError(
      `${label} is from an older version of AMD's primbench: .context.results_version is ${context.results_version}, ` +
        `and this primbench reads ${RESULTS_VERSION} (${problem}). Measure again with a newer one.`,
    );
  }
  refuse(problem, label);
  return { layout: 'amd', value: fromAmd(value as AmdResult) };
}

function parseKnown(text: string, label: string): { layout: Layout; result: Result } {
  const firstLine = /\S[^\n]*/.exec(text)?.[0];
  if (!firstLine) throw new UsageError(`${label} is empty.`);
  const { layout, value } = (tryJson(firstLine) as Probe)?.kind
    ? { layout: 'ndjson' as const, value: parseLines(text, label) }
    : parseDocument(text, label);
  refuse(resultProblem(value), label);
  return { layout, result: value as Result };
}

/** Reads our JSON, our NDJSON or AMD primbench's JSON. Anything else is a `UsageError` that names the cause. */
export function parseResult(text: string, label: string): { layout: Layout; result: Result } {
  try {
    return parseKnown(text, label);
  } catch (error) {
    refuseForeign(text, label);
    throw error;
  }
}
