import { sum } from 'simple-statistics';
import type { History, Pair } from '../../analysis/compare/pair.js';
import type { Variance } from '../../analysis/compare/t-test.js';
import { judge, type Judged } from '../../analysis/compare/verdict.js';
import { randomU32 } from '../../api/random.js';
import type { Planned } from '../../plan/plan.js';
import { type Ending, outcomeOf } from '../../protocol/ending.js';
import type { RowRequest } from '../../protocol/messages.js';
import { type Ratio, ratioOf } from '../../protocol/ratios.js';
import { type Both, mapBoth, type Round, type RoundEndings } from '../../protocol/round.js';
import type { ComparedFigures, ComparedRow, OutputReport } from '../../results/generated/comparison.js';
import { inSameUnit, type Row } from '../../results/model.js';
import { type Estimate, estimateOf, isDecided } from './stopping-rule.js';

export type SideRow = RowRequest & { readonly row: Planned };

export interface RoundRunner {
  /** A single ending is that of a worker that was lost, and may be either row's doing. */
  round(entries: Both<RowRequest>, round: Round): Promise<RoundEndings | Ending>;
}

export interface PairOptions {
  readonly thresholdPercent: number;
  /** All pairs of the comparison, and this one's place among them. */
  readonly count: number;
  readonly position: number;
  readonly keepsBase?: boolean;
  /** What earlier versions of this row showed. */
  readonly scatter?: Variance;
  /** Goes on after `same`, to learn the scatter for later versions. */
  readonly learns?: boolean;
  readonly onRound?: (endings: Both<Ending>, judged: Judged) => void;
  /** Is asked after the first round. If it says no, the pair ends undecided. */
  readonly isWorthTiming?: (endings: Both<Ending>) => Promise<boolean>;
  /** Ends the pair between two rounds, by throwing its reason. */
  readonly signal?: AbortSignal;
}

export interface Decision extends Judged {
  readonly histories: Both<History>;
  readonly estimate: Estimate;
}

/** What became of a pair. It has a decision if both sides were measured, and NEW is not lost for its output. */
export interface PairResult {
  readonly histories: [base?: History, next?: History];
  readonly decision?: Decision;
  /** Set in place of the decision if NEW is lost for what it writes. */
  readonly change?: OutputReport;
}

/** A round did not end with both sides measured. */
export interface RoundFailure {
  /** Of the sides that are known to be at fault. */
  readonly failures: Both<Ending | undefined>;
  readonly cause: Ending;
  /** The rounds that went well before it. */
  readonly rounds: number;
}

/** A noisy pair gets at least so many rounds within its time limit, if its set-up is quick. */
const ROUNDS_IN_THE_LIMIT = 20;
const LEAST_ROUNDS = 3;

export const entryOf = ({ id, plugin, isBase, loadsAnew, settings, params }: SideRow): RowRequest => ({
  id,
  plugin,
  isBase,
  loadsAnew,
  settings,
  params,
});

/** NEW's times as the paired batches give them. Its own medians hold the machine's drift, and may contradict the change. */
function atChange({ base, new: next }: ComparedRow, difference: number): ComparedFigures {
  const ns_per_item = base.ns_per_item * Math.exp(difference);
  return { ...next, ns_per_item, time_ns: (next.time_ns / next.ns_per_item) * ns_per_item };
}

/** Measures two rows round by round, until they are decided or their time is up. */
export async function decide(
  on: RoundRunner,
  sides: Both<SideRow>,
  options: PairOptions,
): Promise<Decision | RoundFailure> {
  const { seed, minSecs, noiseTimeoutSecs } = sides[1].settings;
  const [rounds, ratios]: [Both<{ kind: 'row' } & Row>[], Ratio[]] = [[], []];
  const start = performance.now();
  for (let number = 0, leastPercent = options.thresholdPercent; ; number++) {
    options.signal?.throwIfAborted();
    const answer = await on.round(mapBoth(sides, entryOf), {
      number,
      keepsBase: options.keepsBase,
      leastChange: leastPercent / 100,
      calls: mapBoth(sides, (_, side) => rounds.at(-1)?.[side].calls.kernel_calls_per_batch ?? 1),
      seed: randomU32(number + 1, seed + options.position)[number] as number,
      leastSecs: minSecs / LEAST_ROUNDS,
      mostSecs: noiseTimeoutSecs / ROUNDS_IN_THE_LIMIT,
    });
    if ('status' in answer) return { failures: [undefined, undefined], cause: answer, rounds: number };
    const [base, next] = mapBoth(answer, (ending, side) => ending && outcomeOf(sides[side].row, ending, 0));
    if (base?.kind !== 'row' || next?.kind !== 'row') {
      // A skip may be for the memory that the other side took.
      const failures = mapBoth(answer, (ending) => (ending?.status === 'failed' ? ending : undefined));
      return {
        failures,
        cause: answer.find((ending) => ending && ending.status !== 'measured') as Ending,
        rounds: number,
      };
    }

    const round = mapBoth([base, next], (row) => inSameUnit(row, [base, next]));
    rounds.push(round);
    const { log, variance } = ratioOf(base.samples_ns, next.samples_ns);
    ratios.push({ log: log + Math.log(round[0].items / round[1].items), variance });
    const histories = mapBoth(sides, (_, side) => rounds.map((each) => each[side]) as History & Pair['base']);
    const estimate = estimateOf(ratios, options.count, options.scatter);
    const judged = judge({ base: histories[0], next: histories[1] }, estimate, options.thresholdPercent);
    judged.row.new = atChange(judged.row, estimate.difference);
    const secs = sum(rounds.map(([row]) => row.elapsed_secs.host));
    judged.row.turns = { set_ups: rounds.length, batches: sum(rounds.map(([row]) => row.calls.batches)), secs };
    options.onRound?.(answer as Both<Ending>, judged);
    if (number === 0 && (await options.isWorthTiming?.(answer as Both<Ending>)) === false)
      return { ...judged, histories, estimate };
    ({ leastPercent } = judged);
    const isOutOfTime = performance.now() - start > 1000 * noiseTimeoutSecs;
    if (secs < minSecs || (options.learns && !estimate.isRipe)) continue;
    if (isDecided(estimate, leastPercent, isOutOfTime)) return { ...judged, histories, estimate };
  }
}
