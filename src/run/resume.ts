import { existsSync } from 'node:fs';
import type { Planned } from '../plan/plan.js';
import { UsageError } from '../base/errors.js';
import { count } from '../report/text.js';
import type { Destination } from '../files/destination.js';
import { describeDifference, partDifferences } from '../compare/match.js';
import type { Context, Outcome, Result } from '../results/model.js';
import { readRun } from '../files/read.js';
import { Journal } from './journal.js';

/** What an earlier run left at a result file. Its journal, if there is one, has all that the file has. */
export async function readEarlier(file: Destination): Promise<Result | undefined> {
  const journalled = await new Journal(file).read();
  if (journalled || !existsSync(file.target)) return journalled;
  return (await readRun(file.path)).result;
}

/** The earlier rows, for a run that can continue them. Skipped and failed ones are tried again, and throttled ones on request. */
export function keptRows(earlier: Result, label: string, context: Context, rows: readonly Planned[]): Outcome[] {
  const refuse = (cause: string): never => {
    throw new UsageError(`Cannot resume ${label}: ${cause}. Use the flags of that run, or another --json-out.`);
  };
  const checks = { what: 'verify', a: earlier.context.settings.verify ?? true, b: context.settings.verify };
  const differences = [...partDifferences(earlier.context, context), ...(checks.a === checks.b ? [] : [checks])];
  if (differences.length > 0) {
    refuse(differences.map((difference) => describeDifference(difference, 'the file', 'this run')).join('; '));
  }
  const planned = new Map(rows.map((row) => [row.id, row]));
  const strangers = earlier.specializations.filter(({ id }) => !planned.has(id));
  if (strangers[0]) {
    refuse(`this run would drop ${count(strangers.length, 'row')} that it has, such as "${strangers[0].id}"`);
  }
  const kept = earlier.specializations.filter((row) => !(row.throttled && context.settings.retry_throttled_secs));
  return kept.map((row) => {
    const { name = '', index = 0 } = planned.get(row.id) ?? {};
    if (name !== row.name) refuse(`it has "${row.name}" where this run has "${name}"`);
    return { kind: 'row', ...row, index };
  });
}
