import type { Line, Result } from './model.js';
import { schemaProblem } from './schema.js';

const KINDS: readonly unknown[] = ['context', 'row', 'skipped', 'failed', 'summary'] satisfies Line['kind'][];

function repeatedId(result: Result): string | undefined {
  const seen = new Map<string, string>();
  for (const list of ['specializations', 'skipped', 'failed'] as const) {
    for (const [at, { id }] of result[list].entries()) {
      const path = `.${list}[${at}]`;
      if (seen.has(id)) return `${path} has the same id as ${seen.get(id)}: ${JSON.stringify(id)}`;
      seen.set(id, path);
    }
  }
  return undefined;
}

function shardProblem({ context: { shard } }: Result): string | undefined {
  return shard.index > shard.count ? `.context.shard.index is ${shard.index}, of only ${shard.count}` : undefined;
}

/** The first thing wrong with a result file, with its JSON path, or undefined. */
export function resultProblem(value: unknown): string | undefined {
  return schemaProblem('result.schema.json', value) ?? repeatedId(value as Result) ?? shardProblem(value as Result);
}

/** The first thing wrong with a line of NDJSON, with its JSON path, or undefined. */
export function lineProblem(value: unknown): string | undefined {
  const kind = (value as Partial<Line> | null)?.kind;
  if (!KINDS.includes(kind)) return `.kind must be one of ${KINDS.join(', ')}`;
  return schemaProblem(`result-line.schema.json#/$defs/${kind}`, value);
}

/** Guards what is about to be written. */
export function assertResult(value: unknown): asserts value is Result {
  const problem = resultProblem(value);
  if (problem) throw new Error(`The result breaks its schema: ${problem}.`);
}

/** Guards what is about to be written. */
export function assertLine(value: unknown): asserts value is Line {
  const problem = lineProblem(value);
  if (problem) throw new Error(`The row breaks its schema: ${problem}.`);
}
