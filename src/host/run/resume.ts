import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { outdatedText } from '../../analysis/compare/age.js';
import { describeDifference, partDifferences } from '../../analysis/compare/match.js';
import { count } from '../../analysis/report/text.js';
import { UsageError } from '../../base/errors.js';
import type { Planned } from '../../plan/plan.js';
import { type Context, type Outcome, outcomesOf, type Result } from '../../results/model.js';
import { nameOf } from '../../results/names.js';
import type { Destination } from '../files/destination.js';
import { readRun } from '../files/read.js';
import { Journal } from './journal.js';

/** Whether a journal is of the run that wrote the file, and has all that the file has. */
function continues(journal: Result, file: Result): boolean {
  const unmarked = ({ context }: Result): Context => ({ ...context, outdated_since: '' });
  if (!isDeepStrictEqual(unmarked(journal), unmarked(file))) return false;
  const journalled = new Map(outcomesOf(journal).map((outcome) => [outcome.id, outcome]));
  return outcomesOf(file).every((outcome) => {
    const twin = journalled.get(outcome.id);
    return twin?.kind === 'failed' || isDeepStrictEqual(twin, outcome);
  });
}

/** What an earlier run left at a result file. The file decides: a journal only adds to the run that the file holds. */
export async function readEarlier(file: Destination, note: (message: string) => void): Promise<Result | undefined> {
  const journal = new Journal(file);
  const saved = existsSync(file.target) ? (await readRun(file.path)).result : undefined;
  const since = saved?.context.outdated_since;
  if (since) note(`Warning: ${file.path} is ${outdatedText(since)}. Delete it if its rows no longer hold.`);
  if (!journal.exists) return saved;
  if (saved && !saved.context.complete) {
    const journalled = await journal.read();
    if (continues(journalled, saved)) return journalled;
  }
  note(
    `Ignoring ${journal.path}: ${file.path} ${saved ? 'has been replaced' : 'has been deleted'} since it was written.`,
  );
  return saved;
}

/** The earlier rows, for a run that can continue them. Skipped and failed ones are tried again, and throttled ones on request. */
export function keptRows(earlier: Result, label: string, context: Context, rows: readonly Planned[]): Outcome[] {
  const refuse = (cause: string): never => {
    throw new UsageError(
      `Cannot resume ${label}: ${cause}. Use the flags and plugins of that run, or another --json-out, or start afresh without --resume.`,
    );
  };
  const checks = { what: 'verify', a: earlier.context.settings.verify ?? true, b: context.settings.verify };
  // The edit that mends a plugin without a measured row leaves nothing stale.
  const measured = new Set(earlier.specializations.map(({ plugin }) => plugin));
  const plugins = earlier.context.plugins.map((each) =>
    measured.has(each.name) ? each : { ...each, fingerprint: undefined },
  );
  const differences = [
    ...partDifferences({ ...earlier.context, plugins }, context),
    ...(checks.a === checks.b ? [] : [checks]),
  ];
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
    const { name = '', index = 0, plugin, meta = row.meta } = planned.get(row.id) ?? {};
    if (name !== row.name) refuse(`it has "${row.name}" where this run has "${name}"`);
    const [before, now] = [row.meta, meta].map((each) => nameOf(each, true));
    if (before !== now) refuse(`it has "${before}" where this run has "${now}"`);
    if (plugin !== row.plugin) refuse(`its row "${row.id}" is of the plugin ${row.plugin}, and now of ${plugin}`);
    return { kind: 'row', ...row, index };
  });
}
