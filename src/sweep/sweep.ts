import type { Params } from '../api/params.js';
import { warningOf } from '../api/witness.js';
import { type Plan, type Planned, settingsOf } from '../plan/plan.js';
import { type GivenSettings, resolveSettings, type Settings } from '../plan/settings.js';
import type { CeilingKind } from '../protocol/ceiling.js';
import {
  type Ending,
  type Figures,
  type KernelSource,
  type LateFailure,
  outcomeOf,
  ownAnswer,
} from '../protocol/ending.js';
import type { Machine } from '../protocol/machine.js';
import type { MeasureOptions, Measurer } from '../protocol/measurer.js';
import type { Outcome } from '../results/model.js';
import { type OnRetry, ThrottleRetry } from './throttle-retry.js';

export interface Listener {
  /** Takes each row as it ends, and once more if it fails after that. */
  record(outcome: Outcome): unknown;
  warn(message: string): void;
  readonly onRetry?: OnRetry;
  /** Under `--profile`, takes the WGSL of each row's kernels. */
  readonly onSources?: (sources: readonly KernelSource[]) => unknown;
}

type Row = Planned & { readonly params?: Params };

interface RowOptions extends Pick<MeasureOptions, 'onProgress'> {
  readonly later?: readonly Row[];
}

/** What the settings ask for and this machine cannot give. */
export function machineWarnings(machine: Machine, given: GivenSettings): string[] {
  const { temperatureGate, retryThrottled, profile } = resolveSettings(given, {}, machine);
  const warnings = [
    machine.timer.note,
    profile && machine.timer.kind !== 'timestamp' && 'A profile needs timestamps, so rows have none.',
    temperatureGate && !machine.thermometer && 'No temperature sensor was found, so the limits have no effect.',
    retryThrottled > 0 &&
      !machine.reportsThrottling &&
      'Nothing tells when this adapter is throttled, so --retry-throttled has no effect.',
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

/** What `run` and an `Executor` do alike with a plan: the ceiling, the rows, retries and the warnings. */
export class Sweep {
  readonly #throttleRetry: ThrottleRetry;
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
    this.#throttleRetry = new ThrottleRetry(given.retryThrottled, listener.onRetry);
  }

  /** In bytes per second, or 0 if it cannot be measured. */
  async copyCeiling(): Promise<number> {
    return (await this.#ceiling('copy'))?.bytes_per_second ?? 0;
  }

  /** `later` are the next rows of the plan. */
  async measure(row: Row, ceiling: number, { later = [], onProgress }: RowOptions = {}): Promise<void> {
    const settingsFor = (each: Row): Settings => settingsOf(this.plan, each, this.given, this.measurer.machine);
    const end = row.benchmark.compileAhead ? later.findIndex(({ benchmark }) => !benchmark.compileAhead) : 0;
    const comingRows = later
      .slice(0, end < 0 ? undefined : end)
      .map((each) => ({ ...each, settings: settingsFor(each) }));
    const options = { params: row.params, comingRows, onProgress };
    const ending = await this.#ask(() => this.measurer.measure(row, settingsFor(row), options));
    for (const doubt of ending.doubts ?? []) this.#warnings.add(warningOf(row.plugin, doubt));
    const figures = ending.status === 'measured' ? ending.figures : undefined;
    if (figures) this.#noteMeasured(row, figures);
    if (ending.status === 'measured' && ending.sources) await this.listener.onSources?.(ending.sources);
    const hasFlops = figures?.flops !== undefined && !figures.host_only;
    const compute = hasFlops ? await (this.#computeCeiling ??= this.#ceiling('compute')) : undefined;
    // Its code may have thrown while the ceiling was measured.
    if (figures && !this.#measured.has(row.id)) return;
    await this.listener.record(outcomeOf(row, ending, ceiling, compute?.flops_per_second));
  }

  warnOfRows(): void {
    for (const warning of this.#warnings) this.listener.warn(warning);
  }

  #ask(request: () => Promise<Ending | LateFailure>): Promise<Ending> {
    const takeBack = ({ id, ending }: LateFailure): unknown => {
      const row = this.#measured.get(id);
      return row && this.#measured.delete(id) && this.listener.record(outcomeOf(row, ending, 0));
    };
    return this.#throttleRetry.outlast(() => ownAnswer(request, takeBack));
  }

  async #ceiling(kind: CeilingKind): Promise<Figures | undefined> {
    const ending = await this.#ask(() => this.measurer.ceiling(kind));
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
