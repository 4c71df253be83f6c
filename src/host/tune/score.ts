import { max, mean, min, sum } from 'simple-statistics';
import type { Speedup } from './generated/tuned.js';

const FIRST = -Math.log(0.4);
const LAST = -Math.log(0.001);

/** CCCL's weight of a value of an importance-ordered axis: 0.6 for the first, and rising towards 1. */
export function importance(position: number, length: number): number {
  return 1 - Math.exp(-(FIRST + (position * (LAST - FIRST)) / length));
}

/** CCCL's score: the weighted mean of the rows' speed-ups, beside their plain minimum, mean and maximum. */
export function summarise(speedups: number[], weights: number[]): Speedup {
  const score = sum(speedups.map((speedup, at) => speedup * (weights[at] as number))) / sum(weights);
  return { score, min: min(speedups), mean: mean(speedups), max: max(speedups) };
}
