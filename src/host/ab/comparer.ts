import type { Comparison } from '../../analysis/compare/index.js';
import { machineWarnings } from '../../sweep/sweep.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import type { Snapshot } from '../discovery/snapshot.js';
import { titleOf } from '../runtimes/display.js';
import { Supervisor } from '../runtimes/supervisor.js';
import { conclude, refuseUnpaired } from './conclude.js';
import type { Decision } from './decide.js';
import type { AbOptions } from './options.js';
import { type PairPlan, planBase, planPairs, pluginsThatImportLater } from './pair-plan.js';
import { PairRunner } from './pair-runner.js';
import { filesRead } from './versions/audit.js';
import type { Versions } from './versions/index.js';
import { snapshotsOf } from './versions/places.js';
import type { View } from './view.js';

/** BASE and a worker, with which NEW is compared any number of times. */
export class Comparer {
  #base: LoadedPlan | undefined;
  #runner: PairRunner | undefined;
  #next: readonly Snapshot[] = [];

  constructor(
    readonly options: AbOptions,
    private readonly versions: Versions,
    readonly scratch: string,
    readonly interrupt: AbortSignal,
    readonly view: View,
  ) {}

  /** NEW, as its files stand now. */
  snapshots(): Promise<Snapshot[]> {
    return snapshotsOf(this.versions.places, this.scratch);
  }

  /** `superseded` ends it early, and leaves the worker as it is. */
  async compare(snapshots: readonly Snapshot[], superseded?: AbortSignal): Promise<[Comparison, Decision[]]> {
    const { options, versions } = this;
    this.#next = snapshots;
    if (versions.base) this.#base ??= await planBase(versions.base, options);
    const pairPlan = await planPairs(snapshots, this.#base, options);
    // The rows of a plugin that NEW has broken are lost. A watch only shows its error, and waits for the next save.
    const losesRows = pairPlan.next.failures.length > 0 && pairPlan.pairs.some(([base]) => base);
    if (options.watch || !losesRows) refuseUnpaired(pairPlan, versions);
    const runner = (this.#runner ??= await this.#start(pairPlan));
    runner.loadAnew(pluginsThatImportLater(pairPlan, [...(versions.base ?? []), ...snapshots]));
    const results = await runner.measureAll(pairPlan, superseded).finally(() => this.view.clear());
    const notes = [...versions.notes, ...(versions.audit?.review(snapshots) ?? [])];
    const comparison = conclude(results, pairPlan, { ...versions, notes }, runner.supervisor.machine, options);
    return [comparison, results.flatMap(({ decision }) => decision ?? [])];
  }

  async stop(): Promise<void> {
    await this.#runner?.supervisor.stop();
  }

  async #start({ next, warningsFor }: PairPlan): Promise<PairRunner> {
    const { options, view } = this;
    const { runtime, adapter, given } = options;
    runtime.show?.(titleOf('ab', next));
    const supervisor = await Supervisor.start(next, { runtime, adapter, signal: this.interrupt, log: view.note });
    const { machine } = supervisor;
    for (const warning of [...machineWarnings(machine, given), ...(warningsFor?.(machine) ?? [])]) view.warn(warning);
    return new PairRunner(supervisor, options, view, this.#base !== undefined, () => [
      ...this.#next.flatMap(({ files }) => files),
      ...filesRead(this.#next),
    ]);
  }
}
