import type { History } from '../../analysis/compare/pair.js';
import type { Variance } from '../../analysis/compare/t-test.js';
import { type Ending, type LateFailure, outcomeOf, ownAnswer } from '../../protocol/ending.js';
import { traceIdOf } from '../../protocol/messages.js';
import type { OutputsAnswer } from '../../protocol/outputs.js';
import { type Both, mapBoth } from '../../protocol/round.js';
import type { OutputReport } from '../../results/generated/comparison.js';
import type { Supervisor } from '../runtimes/supervisor.js';
import { decide, entryOf, type PairResult, type RoundRunner, type SideRow } from './decide.js';
import type { AbOptions } from './options.js';
import { OutputCheck } from './outputs.js';
import { type PairPlan, sideRowsOf, type Sides } from './pair-plan.js';
import { withShaderPlace } from './shader-errors.js';
import type { View } from './view.js';

/** A row without a partner is only shown to work, and its time is of no use. */
const BRIEFLY = { batchWindowSize: 1, minSecs: 0, noiseTimeoutSecs: 0.01 };

/** What a module kept from an earlier set-up may cause these. A failed check gets no second chance, as it may be a race. */
const mayBeStale = (ending: Ending | undefined): boolean => ending?.status === 'failed' && ending.cause !== 'check';

/** Measures lineups in one worker. Under `--watch` it lasts from save to save, with what it has learnt. */
export class PairRunner {
  readonly #scatters = new Map<string, Variance>();
  /** The rows of a fixed BASE that are known to work. */
  readonly #soundBases = new Map<string, Ending>();
  /** The sides whose code threw after their turn, by the ids that their code goes by. */
  readonly #failedLate = new Map<string, Ending>();
  /** The plugins that are loaded again for each set-up. */
  readonly #loadedAnew = new Set<string | undefined>();
  readonly #outputs = new OutputCheck();

  constructor(
    readonly supervisor: Supervisor,
    private readonly options: AbOptions,
    private readonly view: View,
    private readonly isBaseFixed: boolean,
    /** What NEW is made of, as it stands. */
    private readonly ownFiles: () => readonly string[],
  ) {}

  /** A module runs once, so the set-up code in one would be missing from a row's second set-up. */
  loadAnew(plugins: readonly string[]): void {
    for (const plugin of plugins) this.#loadedAnew.add(plugin);
  }

  async measureAll(pairPlan: PairPlan, signal?: AbortSignal): Promise<PairResult[]> {
    const { supervisor, options, view } = this;
    supervisor.use(pairPlan.next);
    supervisor.use(pairPlan.base, true);
    this.#failedLate.clear();
    if (!this.isBaseFixed) this.#soundBases.clear();
    const pairs = pairPlan.pairs.map((pair) => sideRowsOf(pair, pairPlan, options.given, supervisor.machine));
    const count = pairs.filter(([base, next]) => base && next).length;
    const all: PairResult[] = [];
    for (const [position, pair] of pairs.entries()) {
      signal?.throwIfAborted();
      const [base, next] = pair;
      view.begin((next ?? base)?.id ?? '', position, pairs.length);
      const results =
        base && next ? await this.#inTurns([base, next], count, position, signal) : await this.#apart(pair);
      view.end(results);
      all.push(results);
    }
    return all.map((results, at) => this.#withLateFailures(results, pairs[at] ?? []));
  }

  #ask<T extends object>(request: () => Promise<T | LateFailure>): Promise<T> {
    return ownAnswer(request, ({ id, ending }) => this.#failedLate.set(id, ending));
  }

  #withLateFailures(results: PairResult, pair: Sides<SideRow>): PairResult {
    const [base, next] = pair.map((side): History | undefined => {
      const ending = side && this.#failedLate.get(traceIdOf(side));
      return ending && [outcomeOf(side.row, ending, 0)];
    });
    return base || next ? { histories: [base ?? results.histories[0], next ?? results.histories[1]] } : results;
  }

  async #inTurns(sides: Both<SideRow>, count: number, position: number, signal?: AbortSignal): Promise<PairResult> {
    const { thresholdPercent, watch, tolerance, allowChange } = this.options;
    const [base, next] = sides;
    const scatter = this.#scatters.get(next.id);
    const worker: RoundRunner = { round: (entries, round) => this.#ask(() => this.supervisor.round(entries, round)) };
    const loadsAnew = this.#loadedAnew.has(next.plugin);
    const entered = mapBoth(sides, (side) => ({ ...side, loadsAnew }));
    const compareOutputs = (): Promise<OutputsAnswer> =>
      this.#ask(() => this.supervisor.outputs(mapBoth(entered, entryOf), { tolerance, draws: true }));
    let outputs: OutputReport | undefined;
    const isLost = (): boolean => outputs?.state === 'changed' && !allowChange;
    const result = await decide(worker, entered, {
      thresholdPercent,
      count,
      position,
      scatter,
      signal,
      learns: watch,
      keepsBase: watch && this.isBaseFixed,
      isWorthTiming: async (endings) => {
        outputs = await this.#outputs.run(next.id, endings, compareOutputs);
        return !isLost();
      },
      onRound: (endings, { row }) => {
        this.#soundBases.set(base.id, endings[0]);
        this.view.doubt(next, endings[1]);
        const reason = endings[0].status === 'measured' && endings[0].figures.unverified_reason;
        if (reason) this.view.warn(`BASE of ${base.id} is unverified: ${reason}`);
        this.view.update(row);
      },
    });
    if ('cause' in result && !loadsAnew && result.rounds > 0 && result.failures.some(mayBeStale)) {
      this.#loadedAnew.add(next.plugin);
      this.view.warn(
        `The plugin ${next.plugin} failed when it was set up a second time, so it is loaded again for each set-up.`,
      );
      return this.#inTurns(sides, count, position, signal);
    }
    if ('cause' in result) return this.#apart(sides, result.failures, result.cause);
    if (isLost()) return { histories: [...result.histories], change: outputs };
    if (outputs) result.row.outputs = outputs;
    if (watch) this.#scatters.set(next.id, result.estimate.scatter);
    return { histories: [...result.histories], decision: result };
  }

  /** Finds out which sides work by themselves. `cause` is what kept them from being measured in turns. */
  async #apart(pair: Sides<SideRow>, failures: Sides<Ending> = [], cause?: Ending): Promise<PairResult> {
    const endings: (Ending | undefined)[] = [];
    for (const [side, each] of pair.entries()) endings.push(each && (failures[side] ?? (await this.#alone(each))));
    if (cause && cause.status !== 'measured' && endings.every((ending): boolean => ending?.status === 'measured'))
      endings[1] = { ...cause, reason: `It works alone, but not beside BASE. ${cause.reason}` };
    if (endings[1]) endings[1] = await withShaderPlace(endings[1], this.ownFiles());
    const [base, next] = pair.map(
      (each, side): History | undefined => each && [outcomeOf(each.row, endings[side] as Ending, 0)],
    );
    return { histories: [base, next] };
  }

  async #alone(side: SideRow): Promise<Ending> {
    const known = side.isBase ? this.#soundBases.get(side.id) : undefined;
    const ending =
      known ??
      (await this.#ask(() => this.supervisor.measure(side, { ...side.settings, ...BRIEFLY }, { params: side.params })));
    if (!side.isBase) this.view.doubt(side, ending);
    else if (ending.status === 'measured') this.#soundBases.set(side.id, ending);
    return ending;
  }
}
