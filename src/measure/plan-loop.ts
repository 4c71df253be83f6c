import type { Params } from '../api/params.js';
import { type Plan, type Planned, settingsOf } from '../plan/plan.js';
import { type GivenSettings, resolveSettings, type Settings } from '../plan/settings.js';
import type { Outcome } from '../results/model.js';
import { type Figures, outcomeOf } from './ending.js';
import type { CeilingKind, MeasureOptions, Measurer } from './measurer.js';
import { type OnRetry, Patience } from './throttling.js';

export interface Listener {
  warn(message: string): void;
  readonly onRetry?: OnRetry;
}

type Row = Planned & { readonly params?: Params };

interface RowOptions extends Pick<MeasureOptions, 'onProgress'> {
  readonly later?: readonly Row[];
}

/** What `run` and an `Executor` do alike with a plan: the ceiling, the rows, patience and the warnings. */
export class PlanLoop {
  readonly #patience: Patience;
  /** A slip usually runs through all rows of a plugin, and is told once. */
  readonly #warnings = new Set<string>();
  /** Measured after the first row that declares FLOPs. */
  #computeCeiling: Promise<Figures | undefined> | undefined;
  readonly #measured = new Map<string, Planned>();

  constructor(
    private readonly measurer: Measurer,
    private readonly plan: Plan,
    private readonly given: GivenSettings,
    private readonly listener: Listener,
  ) {
    this.#patience = new Patience(given.retryThrottled, listener.onRetry);
  }

  warnOfMachine(): void {
    const { machine } = this.measurer;
    const { temperatureGate, retryThrottled, profile } = resolveSettings(this.given, {}, machine);
    const warnings = [
      machine.timer.note,
      profile && machine.timer.kind !== 'timestamp' && 'A profile needs timestamps, so rows have none.',
      temperatureGate && !machine.thermometer && 'No temperature sensor was found, so the limits have no effect.',
      retryThrottled > 0 &&
        !machine.reportsThrottling &&
        'Nothing tells when this adapter is throttled, so --retry-throttled has no effect.',
    ];
    for (const warning of warnings) if (warning) this.listener.warn(warning);
  }

  /** In bytes per second, or 0 if it cannot be measured. */
  async copyCeiling(): Promise<number> {
    return (await this.#ceiling('copy'))?.bytes_per_second ?? 0;
  }

  /** `later` are the next rows of the plan. */
  async measure(row: Row, ceiling: number, { later = [], onProgress }: RowOptions = {}): Promise<Outcome> {
    const settingsFor = (each: Row): Settings => settingsOf(this.plan, each, this.given, this.measurer.machine);
    const end = row.benchmark.compileAhead ? later.findIndex(({ benchmark }) => !benchmark.compileAhead) : 0;
    const comingRows = later
      .slice(0, end < 0 ? undefined : end)
      .map((each) => ({ ...each, settings: settingsFor(each) }));
    const options = { params: row.params, comingRows, onProgress };
    const ending = await this.#patience.outlast(() => this.measurer.measure(row, settingsFor(row), options));
    for (const doubt of ending.doubts ?? []) this.#warnings.add(`The plugin ${row.plugin} ${doubt}`);
    if (ending.status === 'measured') this.#noteMeasured(row, ending.figures);
    const hasFlops = ending.status === 'measured' && ending.figures.flops !== undefined && !ending.figures.host_only;
    const compute = hasFlops ? await (this.#computeCeiling ??= this.#ceiling('compute')) : undefined;
    return outcomeOf(row, ending, ceiling, compute?.flops_per_second);
  }

  /** The rows that were measured, and have failed since this was last asked. */
  lateFailures(): Outcome[] {
    return (this.measurer.lateFailures?.splice(0) ?? []).flatMap(({ id, ending }) => {
      const row = this.#measured.get(id);
      return row && this.#measured.delete(id) ? [outcomeOf(row, ending, 0)] : [];
    });
  }

  warnOfRows(): void {
    for (const warning of this.#warnings) this.listener.warn(warning);
  }

  async #ceiling(kind: CeilingKind): Promise<Figures | undefined> {
    const ending = await this.#patience.outlast(() => this.measurer.ceiling(kind));
    if (ending.status === 'measured') return ending.figures;
    return void this.listener.warn(`The ${kind} ceiling could not be measured. ${ending.reason}`);
  }

  #noteMeasured(row: Planned, { timer, host_only, time_ns }: Figures): void {
    this.#measured.set(row.id, row);
    const { waitNs = 0 } = this.measurer.machine.timer;
    if (timer !== 'wall_clock' || host_only || time_ns.median >= 20 * waitNs) return;
    this.#warnings.add(
      `The plugin ${row.plugin} has rows timed by the wall clock, and each wait for the GPU adds up to ${waitNs / 1e6} ms to them in this runtime.`,
    );
  }
}
