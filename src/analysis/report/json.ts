import { UsageError } from '../../base/errors.js';
import { type Line, MAX_FILE_BYTES, outcomesOf, type Result, summaryLine } from '../../results/model.js';
import { schemaProblem } from '../../results/schema.js';
import { assertLine, assertResult } from '../../results/validate.js';
import type { Comparison } from '../compare/index.js';
import { toJson } from './to-json.js';

function withinLimit(result: Result, indent: number): string | undefined {
  try {
    const text = toJson(result, indent);
    return Buffer.byteLength(text) <= MAX_FILE_BYTES ? text : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined; // longer than a string can be
    throw error;
  }
}

/** A checked result file. It drops its indentation rather than grow past what we can read back. */
export function formatJson(result: Result): string {
  assertResult(result);
  const text = withinLimit(result, result.context.settings.spaces_per_indent) ?? withinLimit(result, 0);
  if (text !== undefined) return text;
  throw new UsageError('The result passes the limit of 500 MiB. Leave out --output-batches, or split it with --shard.');
}

/** One checked line of NDJSON. */
export function formatLine(line: Line): string {
  assertLine(line);
  return toJson(line);
}

export function formatNdjson(result: Result): string {
  const lines: Line[] = [{ kind: 'context', ...result.context }, ...outcomesOf(result), summaryLine(result)];
  return lines.map(formatLine).join('');
}

export function formatComparisonJson(comparison: Comparison): string {
  const problem = schemaProblem('comparison.schema.json', comparison);
  if (problem) throw new Error(`The comparison breaks its schema: ${problem}.`);
  return toJson(comparison, 2);
}
