import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Context, Result, Row, Summary, Unmeasured } from './generated/result.js';
import { compareText } from './names.js';

export type * from './generated/result.js';

export const SCHEMA_VERSION = 1;
export const RESULTS_VERSION = '4.0.0';

/** What became of one specialization. */
export type Outcome = ({ kind: 'row' } & Row) | ({ kind: 'skipped' } & Unmeasured) | ({ kind: 'failed' } & Unmeasured);

/** One line of NDJSON. */
export type Line = ({ kind: 'context' } & Context) | Outcome | ({ kind: 'summary'; complete: boolean } & Summary);

/** A result, and what to call it in messages and reports. */
export interface Run {
  readonly label: string;
  readonly result: Result;
}

/** The state of the git repository that the measured code is in. */
export type Revision = Pick<Context['general'], 'branch_name' | 'commit_hash' | 'dirty'>;

/** For rows from several runs: it names only a commit and a branch that all of them have. */
export function withSharedRevision(general: Context['general'], others: readonly Revision[]): Context['general'] {
  const { branch_name, commit_hash, dirty, ...rest } = general;
  if (commit_hash === undefined || others.some((other) => other.commit_hash !== commit_hash)) return rest;
  return {
    ...rest,
    ...(branch_name !== undefined && others.every((other) => other.branch_name === branch_name) && { branch_name }),
    commit_hash,
    ...(dirty !== undefined && { dirty: dirty || others.some((other) => other.dirty) }),
  };
}

/** `gpu.arch`. AMD's grapher refuses an empty one, and some drivers name none, as for an H100. */
export function archOf({ name, arch }: { readonly name: string; readonly arch: string }): string {
  return arch || name || 'unknown';
}

/** Where a row has no count of items, it and those that it is held against go by the time of a call. */
export function inSameUnit<T extends Row>(row: T, all: readonly Row[]): T {
  if (!all.some(({ uncounted }) => uncounted)) return row;
  return { ...row, items: 1, items_per_second: row.items_per_second / row.items };
}

export function byId(a: { id: string }, b: { id: string }): number {
  return compareText(a.id, b.id);
}

/** `shard.selection_hash`, from the ids of the whole selection in any order. */
export function selectionHash(ids: readonly string[]): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(ids.toSorted(compareText))))).slice(0, 16);
}

/** A line without its `kind`: the value as a result file holds it. */
export function withoutKind<T extends { kind: string }>(line: T): Omit<T, 'kind'> {
  const value: Omit<T, 'kind'> & { kind?: string } = { ...line };
  delete value.kind;
  return value;
}

/** Sorts outcomes into a result file, and adds up its summary. */
export function buildResult(context: Context, outcomes: readonly Outcome[], hostSecs: number, ended?: string): Result {
  const sorted = outcomes.toSorted(byId);
  const rows = sorted.filter((outcome) => outcome.kind === 'row').map(withoutKind);
  return {
    context,
    specializations: rows,
    skipped: sorted.filter((outcome) => outcome.kind === 'skipped').map(withoutKind),
    failed: sorted.filter((outcome) => outcome.kind === 'failed').map(withoutKind),
    summary: {
      noise_timeouts: rows.filter((row) => row.noise_timeout).length,
      elapsed_secs: { host: hostSecs, gpu: rows.reduce((sum, row) => sum + row.elapsed_secs.gpu, 0) },
      ...(ended && { ended }),
    },
  };
}

/** The measured, skipped and failed rows of a result together, sorted by id. */
export function outcomesOf(result: Result): Outcome[] {
  return [
    ...result.specializations.map((row): Outcome => ({ kind: 'row', ...row })),
    ...result.skipped.map((entry): Outcome => ({ kind: 'skipped', ...entry })),
    ...result.failed.map((entry): Outcome => ({ kind: 'failed', ...entry })),
  ].sort(byId);
}

export function summaryLine({ context, summary }: Result): Line {
  return { kind: 'summary', complete: context.complete, ...summary };
}

/** `chrome`, `remote safari`. A result that names none is Node's. */
export function runtimeName(runtime: Context['general']['runtime']): string {
  return [runtime?.name ?? 'node', runtime?.browser].filter(Boolean).join(' ');
}

interface Device {
  readonly limits?: string;
  readonly without?: readonly string[];
  readonly toggles: { readonly enabled: readonly string[]; readonly disabled: readonly string[] };
}

/** The flags that made a run's device differ from the usual one. Exact timestamps are the runtime's own doing. */
export function deviceText({ limits, without = [], toggles: { enabled, disabled } }: Device): string {
  const cleared = disabled.filter((name) => name !== 'timestamp_quantization').map((name) => `no-${name}`);
  return [
    ...(limits === 'default' ? ['--limits default'] : []),
    ...without.map((feature) => `--without ${feature}`),
    ...[...enabled, ...cleared].map((toggle) => `--toggle ${toggle}`),
  ].join(' ');
}

export const MAX_FILE_BYTES = 500 * 2 ** 20;
