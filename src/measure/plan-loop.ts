import { type Plan, type Planned, settingsOf } from '../plan/plan.js';
import { type GivenSettings, resolveSettings } from '../plan/settings.js';
import type { Outcome } from '../results/model.js';
import { bytesPerSecondOf, type Figures, outcomeOf } from './ending.js';
import type { MeasureOptions, Measurer } from './measurer.js';
import { type OnRetry, Patience } from './throttling.js';

export interface Listener {
  warn(message: string): void;
  readonly onRetry?: OnRetry;
}

/** What `run` and an `Executor` do alike with a plan: the ceiling, the rows, patience and the warnings. */
export class PlanLoop {
  readonly #patience: Patience;
  /** A slip usually runs through all rows of a plugin, and is told once. */
  readonly #warnings = new Set<string>();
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
    const { temperatureGate, retryThrottled } = resolveSettings(this.given, {}, machine);
    const warnings = [
      machine.timer.note,
      temperatureGate && !machine.thermometer && 'No temperature sensor was found, so the limits have no effect.',
      retryThrottled > 0 &&
        !machine.reportsThrottling &&
        'Nothing tells when this adapter is throttled, so --retry-throttled has no effect.',
    ];
    for (const warning of warnings) if (warning) this.listener.warn(warning);
  }

  /** In bytes per second, or 0 if it cannot be measured. */
  async copyCeiling(): Promise<number> {
    const ending = await this.#patience.outlast(() => this.measurer.copyCeiling());
    if (ending.status !== 'measured') this.listener.warn(`The copy ceiling could not be measured. ${ending.reason}`);
    return bytesPerSecondOf(ending);
  }

  async measure(row: Planned, ceiling: number, options?: MeasureOptions): Promise<Outcome> {
    const settings = settingsOf(this.plan, row, this.given, this.measurer.machine);
    const ending = await this.#patience.outlast(() => this.measurer.measure(row, settings, options));
    for (const doubt of ending.doubts ?? []) this.#warnings.add(`The plugin ${row.plugin} ${doubt}`);
    if (ending.status === 'measured') this.#noteMeasured(row, ending.figures);
    return outcomeOf(row, ending, ceiling);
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

  #noteMeasured(row: Planned, { timer, host_only, time_ns }: Figures): void {
    this.#measured.set(row.id, row);
    const { waitNs = 0 } = this.measurer.machine.timer;
    if (timer !== 'wall_clock' || host_only || time_ns.median >= 20 * waitNs) return;
    this.#warnings.add(
      `The plugin ${row.plugin} has rows timed by the wall clock, and each wait for the GPU adds up to ${waitNs / 1e6} ms to them in this runtime.`,
    );
  }
}
