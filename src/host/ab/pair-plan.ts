import { couplesByKey, parseBy } from '../../analysis/compare/pair.js';
import type { Params } from '../../api/params.js';
import { UsageError } from '../../base/errors.js';
import { type Planned, settingsOf } from '../../plan/plan.js';
import { selector } from '../../plan/selection.js';
import type { GivenSettings } from '../../plan/settings.js';
import type { Machine } from '../../protocol/machine.js';
import { type LoadedPlan, loadPlan } from '../discovery/load-plan.js';
import { nodeRealm } from '../discovery/node-realm.js';
import type { Snapshot } from '../discovery/snapshot.js';
import { timeLimit } from '../discovery/time-limit.js';
import type { SideRow } from './decide.js';
import type { AbOptions } from './options.js';

export type Sides<T> = readonly [base?: T, next?: T];

/** The two plans, and which row of one meets which of the other. */
export interface PairPlan {
  readonly base: LoadedPlan;
  readonly next: LoadedPlan;
  readonly pairs: readonly Sides<Planned>[];
  readonly paramsOf?: (row: Planned) => Params | undefined;
  readonly warningsFor?: (machine: Machine) => readonly string[];
}

/** Short batches are close in time, and more set-ups tell more than more batches do. */
const DEFAULTS = { minGpuMsPerBatch: 1, batchWindowSize: 6, minSecs: 0, noiseTimeoutSecs: 10, quickTimeoutSecs: 1 };

/** Under `--by` the filters go by the row of NEW, so they must not take its BASE away. */
export function planBase(snapshots: readonly Snapshot[], { selection, by, runtime }: AbOptions): Promise<LoadedPlan> {
  const { axes, set, sizes } = selection;
  // Under --by and --tuned, NEW is loaded from the same bundles.
  const sources = snapshots.map(({ source }) => ({
    ...source,
    instance: source.instance && `base-${source.instance}`,
  }));
  const lenient = { ...(by ? { axes, set, sizes } : selection), isLenient: true };
  return nodeRealm(sources).visit(() => loadPlan(sources, lenient, { admit: runtime.admit }));
}

export function pluginsThatImportLater({ base, next }: PairPlan, snapshots: readonly Snapshot[]): string[] {
  const bundles = snapshots.filter(({ importsLater }) => importsLater).map(({ source }) => source.path);
  return [...base.sources, ...next.sources].flatMap(({ path, name }) => (name && bundles.includes(path) ? name : []));
}

/** `fixed` is BASE's plan, unless that is of the same files as NEW's. */
export async function planPairs(
  snapshots: readonly Snapshot[],
  fixed: LoadedPlan | undefined,
  options: AbOptions,
): Promise<PairPlan> {
  const sources = snapshots.map(({ source }) => source);
  const next = await nodeRealm(sources).visit(() => options.plan(sources));
  const base = fixed ?? (await planBase(snapshots, options));
  if (options.by !== undefined && base.specializations.length > 0) {
    const kept = new Set(selector(options.selection, timeLimit)(base.specializations));
    const pairs = couplesByKey(
      base.specializations.map((row) => [row] as const),
      ...parseBy(options.by),
    )
      .map(([a, b]): Sides<Planned> => [a?.[0], b?.[0]])
      .filter(([a, b]) => kept.has((b ?? a) as Planned));
    return { base, next, pairs };
  }
  const [bases, nexts] = [base, next].map((plan) => new Map(plan.specializations.map((row) => [row.id, row])));
  const ids = new Set([next, base].flatMap((plan) => plan.specializations.map(({ id }) => id)));
  const pairs = [...ids].map((id): Sides<Planned> => [bases?.get(id), nexts?.get(id)]);
  if (options.tuned === undefined || pairs.length === 0) return { base, next, pairs };

  const { paramsOf, warningsFor } = await (await import('../tune/apply.js')).applyTuned(options.tuned, next);
  const changed = pairs.filter(([, row]) => row && paramsOf?.(row));
  if (changed.length > 0) return { base, next, pairs: changed, paramsOf, warningsFor };
  throw new UsageError(
    `${options.tuned} has the default parameters for every selected row, so there is nothing to compare.`,
  );
}

/** Both sides get the settings of NEW's plugin, so that they do the same work in the same way. */
export function sideRowsOf(
  pair: Sides<Planned>,
  pairPlan: PairPlan,
  given: GivenSettings,
  machine: Machine,
): Sides<SideRow> {
  const [base, next] = pair;
  const [plan, row] = next ? [pairPlan.next, next] : [pairPlan.base, base as Planned];
  const own = given.quick ? {} : plan.plugins.find(({ name }) => name === row.plugin)?.settings;
  const { minGpuMsPerBatch = DEFAULTS.minGpuMsPerBatch, minSecs = DEFAULTS.minSecs } = given;
  const { batchWindowSize = DEFAULTS.batchWindowSize } = given;
  const limit = own?.noiseTimeoutSecs ?? (given.quick ? DEFAULTS.quickTimeoutSecs : DEFAULTS.noiseTimeoutSecs);
  const { noiseTimeoutSecs = Math.max(limit, minSecs) } = given;
  const settings = settingsOf(
    plan,
    row,
    { ...given, minGpuMsPerBatch, batchWindowSize, minSecs, noiseTimeoutSecs },
    machine,
  );
  const { keepResources } = pairPlan.base.plugins.find(({ name }) => name === base?.plugin) ?? {};
  return [
    base && { id: base.id, plugin: base.plugin, row: base, isBase: true, settings: { ...settings, keepResources } },
    next && { id: next.id, plugin: next.plugin, row: next, settings, params: pairPlan.paramsOf?.(next) },
  ];
}
