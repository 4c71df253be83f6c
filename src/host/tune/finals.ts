import { mean } from 'simple-statistics';
import { marginOf, scale, varianceOf } from '../../analysis/compare/t-test.js';
import type { Speedup } from './generated/tuned.js';
import { DefaultFailed, type Search, type Times, type Variant } from './search.js';

export const FINALISTS = 3;
export const ROUNDS = 3;
const MAX_ROUNDS = 7;

// High, because several finalists each get a chance to win after every round.
const CONFIDENCE = 0.99;
// Rounds that agree closely by chance must not make a winner of a gain that nobody could measure again.
const NOISE_FLOOR = 0.005;

type Round = Map<Variant, Times>;

/** Row by row, so that a drift in the GPU's speed meets all alike; and in an order that turns from round to round. */
async function runRound(search: Search, contenders: Variant[], turn: number): Promise<Round> {
  const round: Round = new Map(contenders.map((variant) => [variant, new Map()]));
  const first = turn % contenders.length;
  for (const { id } of search.rows) {
    for (const variant of [...contenders.slice(first), ...contenders.slice(0, first)]) {
      const ns = variant.status === 'ranked' ? await search.time(variant, id) : undefined;
      if (ns !== undefined) round.get(variant)?.set(id, ns);
    }
  }
  return round;
}

function judge(search: Search, rounds: Round[], variant: Variant, base: Variant): Required<Variant>['final'] {
  const timesOf = (who: Variant): Times[] => rounds.map((round) => round.get(who) as Times);
  const means = (who: Variant): Times =>
    new Map(search.rows.map(({ id }) => [id, mean(timesOf(who).map((times) => times.get(id) as number))]));
  const scores = timesOf(variant).map((times, at) => search.speedup(times, timesOf(base)[at]).score);
  const [times, defaultTimes] = [means(variant), means(base)];
  const speedup = search.speedup(times, defaultTimes);
  const margin = marginOf(scale(varianceOf(scores), 1 / rounds.length), (1 - CONFIDENCE) / 2);
  // Relative to the default's score of 1, which is where the question "is it any faster?" is asked.
  const noise = Math.max(NOISE_FLOOR, margin / mean(scores));
  return { rounds: rounds.length, speedup, noise, times, defaultTimes };
}

export const beatsNoise = ({ speedup, noise }: { speedup: Speedup; noise: number }): boolean =>
  speedup.score > 1 + noise;

/** The best finalist that beats the default by more than the noise. */
export function winner(search: Search): Variant | undefined {
  const score = (variant: Variant): number => variant.final?.speedup.score ?? 0;
  return [...search.variants.values()]
    .filter(({ final }) => final && beatsNoise(final))
    .sort((a, b) => score(b) - score(a))[0];
}

const promising = ({ final }: Variant): boolean => final !== undefined && final.speedup.score > 1 + NOISE_FLOOR;

/** Whether finals that were cut short have gone far enough for a verdict. */
export function isDecided(search: Search): boolean {
  return !!winner(search) || [...search.variants.values()].some(({ final }) => final && final.rounds >= ROUNDS);
}

/**
 * Measures the leaders again, interleaved with the default, until one wins, none is ahead, or the rounds or the time run
 * out. A leader that turns out faulty makes room for the next.
 */
export async function runFinals(search: Search, onRound: () => unknown): Promise<void> {
  const secsLeft = (): number => search.deadline - search.meter.now();
  const places = Math.min(FINALISTS, Math.max(1, Math.floor(secsLeft() / ROUNDS / search.cost()) - 1));
  const leaders = search.ranking().filter(({ score }) => score > 1 + NOISE_FLOOR);
  const finalists = leaders.slice(0, places).map(({ variant }) => variant);
  if (finalists.length === 0) return;

  const base: Variant = { params: search.baseline, times: search.defaultTimes, status: 'ranked' };
  const rounds: Round[] = [];
  while (rounds.length < MAX_ROUNDS) {
    rounds.push(await runRound(search, [base, ...finalists], rounds.length));
    if (base.status !== 'ranked') throw new DefaultFailed(base.reason);
    const sound = finalists.filter(({ status }) => status === 'ranked');
    if (sound.length === 0) return runFinals(search, onRound);
    if (rounds.length > 1) for (const variant of sound) variant.final = judge(search, rounds, variant, base);
    await onRound();
    const hasTime = secsLeft() > (sound.length + 1) * search.cost();
    if (rounds.length >= ROUNDS && (winner(search) || !sound.some(promising) || !hasTime)) return;
  }
}
