import { mean } from 'simple-statistics';
import { type Change, CONFIDENCE } from '../../analysis/compare/statistics.js';
import { marginOf, pool, type Variance, varianceOf } from '../../analysis/compare/t-test.js';
import { verdictOf } from '../../analysis/compare/verdict.js';
import type { Ratio } from '../../protocol/ratios.js';

// Each round sets both sides up anew and gives one ratio. The scatter of those ratios holds all that is not the change:
// the noise of the batches, and where the buffers landed. So they, and not the batches, are the samples of the test.

export interface Estimate extends Change {
  /** Of one round's ratio. */
  readonly scatter: Variance;
  /** Whether there are enough rounds for any verdict. */
  readonly isRipe: boolean;
}

const ERROR = 1 - CONFIDENCE;
const LEAST_ROUNDS = 2;
const FIRST_LOOK_FREEDOM = 2;
/** What earlier versions showed of the scatter may not hold for this one, so its own rounds keep a say. */
const MOST_EARLIER_FREEDOM = 6;
/** An unsure row passes, so one that seems to take twice as long gets this many rounds, whatever the time limit. */
const SUSPECT = { difference: Math.LN2, rounds: 10 };

/** The share of a row's chance of error that each look at it may use. They add up to 1, however many there are. */
const shareOf = (look: number): number => 3 / ((look + 3) * (look + 4));

/**
 * Where a set-up lands either well or badly, the rounds can agree to the last digit by luck, which Student's t does not
 * expect. One side has the luck in a round with a chance of at most 1 in 4.
 */
const roundsAgainstLuck = (rows: number): number => Math.ceil(Math.log((2 * rows) / ERROR) / Math.log(4));

/** The change so far, with a margin that holds at every look and for all of so many rows. */
export function estimateOf(ratios: readonly Ratio[], rows: number, earlier?: Variance): Estimate {
  const logs = ratios.map(({ log }) => log);
  const borrowed = Math.min(earlier?.freedom ?? 0, MOST_EARLIER_FREEDOM);
  const scatter = pool(varianceOf(logs), { value: earlier?.value ?? 0, freedom: borrowed });
  const { freedom } = scatter;
  const estimate = { difference: mean(logs), scatter, isRipe: false };
  const look = logs.length - Math.max(LEAST_ROUNDS, FIRST_LOOK_FREEDOM + 1 - borrowed);
  if (look < 0) return estimate;
  // Rounds cannot truly agree better than their batches allow.
  const value = Math.max(scatter.value, mean(ratios.map((ratio) => ratio.variance))) / logs.length;
  const marginFor = (count: number): number => marginOf({ value, freedom }, (ERROR * shareOf(look)) / count / 2);
  // `same` needs no allowance for the other rows, but is not to stand beside an interval that is far wider.
  const margin = { joint: marginFor(rows), own: Math.max(marginFor(1), marginFor(rows) / 2) };
  return { ...estimate, margin, isRipe: freedom + 1 >= roundsAgainstLuck(rows) };
}

/** Whether a pair may end. Luck cannot make a row look the same, so that verdict need not wait. */
export function isDecided(estimate: Estimate, leastPercent: number, isOutOfTime: boolean): boolean {
  const verdict = verdictOf(estimate, leastPercent);
  const isSuspect = estimate.difference > SUSPECT.difference && estimate.scatter.freedom + 1 < SUSPECT.rounds;
  return verdict === 'same' || (estimate.isRipe && (verdict !== 'unsure' || (isOutOfTime && !isSuspect)));
}
