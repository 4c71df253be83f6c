import type { Comparison } from '../compare/index.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import type { Snapshot } from '../discovery/snapshot.js';
import { machineWarnings } from '../measure/plan-loop.js';
import { titleOf } from '../runtimes/display.js';
import { Supervisor } from '../runtimes/supervisor.js';
import type { Versions } from './base.js';
import { conclude, refuseUnpaired } from './conclude.js';
import { type Lineup, lineUp, planBase, pluginsThatImportLater } from './lineup.js';
import { Match } from './match.js';
import type { AbOptions } from './options.js';
import type { Decision } from './pair.js';
import { snapshotsOf } from './places.js';
import type { View } from './view.js';

/** BASE and a worker, with which NEW is compared any number of times. */
export class Job {
  #base: LoadedPlan | undefined;
  #match: Match | undefined;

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
    if (versions.base) this.#base ??= await planBase(versions.base, options);
    const lineup = await lineUp(snapshots, this.#base, options);
    refuseUnpaired(lineup, versions);
    const match = (this.#match ??= await this.#start(lineup));
    match.loadAnew(pluginsThatImportLater(lineup, [...(versions.base ?? []), ...snapshots]));
    const played = await match.play(lineup, superseded).finally(() => this.view.clear());
    const notes = [...versions.notes, ...(versions.audit?.review(snapshots) ?? [])];
    const comparison = conclude(played, lineup, { ...versions, notes }, match.supervisor.machine, options);
    return [comparison, played.flatMap(({ decision }) => decision ?? [])];
  }

  async stop(): Promise<void> {
    await this.#match?.supervisor.stop();
  }

  async #start({ next, warningsFor }: Lineup): Promise<Match> {
    const { options, view } = this;
    const { runtime, adapter, given } = options;
    runtime.show?.(titleOf('ab', next));
    const supervisor = await Supervisor.start(next, { runtime, adapter, signal: this.interrupt, log: view.note });
    const { machine } = supervisor;
    for (const warning of [...machineWarnings(machine, given), ...(warningsFor?.(machine) ?? [])]) view.warn(warning);
    return new Match(supervisor, options, view, this.#base !== undefined);
  }
}
