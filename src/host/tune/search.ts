import { sum } from 'simple-statistics';
import type { Params } from '../../api/params.js';
import { UsageError } from '../../base/errors.js';
import type { Fault, Speedup } from './generated/tuned.js';
import { type Meter, Stopped } from './meter.js';
import { summarise } from './score.js';
import { paramsText } from './space.js';

export interface WeightedRow {
  readonly id: string;
  readonly weight: number;
}

/** Nanoseconds per call, by row id. */
export type Times = Map<string, number>;

export interface Variant {
  readonly params: Params;
  readonly times: Times;
  status: 'ranked' | 'dropped' | Fault;
  reason?: string;
  /** What measuring it again beside the default gave. */
  final?: { rounds: number; speedup: Speedup; noise: number; times: Times; defaultTimes: Times };
}

/** The default itself is broken, so there is nothing to compare with. */
export class DefaultFailed extends Error {}

// A variant hangs if a row takes this many times as long as it took the default, compilation included.
const HANG_FACTOR = 10;
const MIN_HANG_SECS = 5;

/** What is known about one group so far, and the way to learn more. */
export class Search {
  /** The rows that the default can run here. */
  rows: WeightedRow[] = [];
  readonly defaultTimes: Times = new Map();
  readonly variants = new Map<string, Variant>();
  private readonly costs = new Map<string, number>();
  private hangSecs = MIN_HANG_SECS;

  constructor(
    readonly meter: Meter,
    readonly baseline: Params,
    /** When the group's share of the budget ends. It may pass this to try one variant and reach a verdict. */
    readonly deadline: number,
  ) {}

  async measureDefault(rows: readonly WeightedRow[]): Promise<void> {
    let skipReason = '';
    for (const { id } of rows) {
      const trial = await this.trial(id, this.baseline);
      if (trial.status === 'measured') this.defaultTimes.set(id, trial.ns);
      else if (trial.status === 'skipped') skipReason = trial.reason;
      else if (trial.status !== 'unchecked') throw new DefaultFailed(`${id}: ${trial.reason}`);
      else
        throw new UsageError(
          `${id} has no output check with a reset, and a wrong variant could win. ${trial.reason} ` +
            'Add state.test(check, { reset }), or make the input from state.seed and name the outputs with state.output().',
        );
    }
    this.rows = rows.filter(({ id }) => this.defaultTimes.has(id));
    if (this.rows.length === 0) throw new DefaultFailed(`Every row is skipped: ${skipReason}`);
    this.hangSecs = Math.max(MIN_HANG_SECS, ...this.rows.map((row) => HANG_FACTOR * this.cost([row])));
  }

  /** The time of a variant on a row. If there is none, the variant is marked with the fault. */
  async time(variant: Variant, id: string): Promise<number | undefined> {
    const trial = await this.trial(id, variant.params, this.hangSecs);
    if (trial.status === 'measured') return trial.ns;
    Object.assign(variant, { status: trial.status, reason: `${id}: ${trial.reason}`, final: undefined });
    return undefined;
  }

  add(variant: Variant): void {
    this.variants.set(paramsText(variant.params), variant);
  }

  has(params: Params): boolean {
    const key = paramsText(params);
    return this.variants.has(key) || key === paramsText(this.baseline);
  }

  speedup(times: Times, defaultTimes = this.defaultTimes): Speedup {
    const rows = this.rows.filter(({ id }) => times.has(id));
    const speedups = rows.map(({ id }) => (defaultTimes.get(id) as number) / (times.get(id) as number));
    const weights = rows.map(({ weight }) => weight);
    return summarise(speedups, weights);
  }

  /** The variants that were checked and timed on every row, best first. */
  ranking(): { variant: Variant; score: number }[] {
    return [...this.variants.values()]
      .filter(({ status }) => status === 'ranked')
      .map((variant) => ({ variant, score: this.speedup(variant.times).score }))
      .sort((a, b) => b.score - a.score);
  }

  /** The least wall time that measuring these rows has taken, in seconds. */
  cost(rows: readonly WeightedRow[] = this.rows): number {
    return sum(rows.map(({ id }) => this.costs.get(id) ?? 0));
  }

  private async trial(id: string, params: Params, timeoutSecs?: number): ReturnType<Meter['measure']> {
    const start = this.meter.now();
    if (this.meter.stopped()) throw new Stopped();
    const trial = await this.meter.measure(id, params, timeoutSecs);
    const secs = this.meter.now() - start;
    if (trial.status === 'measured') this.costs.set(id, Math.min(secs, this.costs.get(id) ?? Infinity));
    return trial;
  }
}
