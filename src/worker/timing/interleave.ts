import { randomU32 } from '../../api/random.js';
import type { Settings } from '../../plan/settings.js';
import { ratioOf } from '../../protocol/ratios.js';
import { type Both, type Interleaving, mapBoth } from '../../protocol/round.js';
import { type BatchSource, MAX_EMPTY_BATCHES, NO_TIMES, runBatch } from './batch-source.js';
import { calibrate } from './calibration.js';
import { type CallTimes, callTimesOf, figureToCompare } from './call-times.js';
import type { Timing } from './sampling.js';
import { noiseOf } from './stopping.js';

const LEAST_PAIRS = 4;
/** The turns end once the ratio's error is this share of the least change, or of half a change that is larger. */
const PRECISION = 0.2;

/** Times two rows in blocks of A B B A or B A A B, so that whatever the machine does meanwhile lands on both. */
export async function timeInterleaved(
  sources: Both<BatchSource>,
  settings: Settings,
  turns: Interleaving,
): Promise<Both<Timing>> {
  const found = [
    await calibrate(sources[0], settings, turns.calls[0]),
    await calibrate(sources[1], settings, turns.calls[1]),
  ] as const;
  // A call's time depends a little on the length of its batch, so rows that are alike get the same.
  const most = Math.max(found[0].calls, found[1].calls);
  const sides = mapBoth(found, ({ calls, ms }, side) => ({
    source: sources[side],
    calls: 2 * calls >= most ? most : calls,
    calibrationMs: ms,
    batches: [] as CallTimes[],
    discarded: 0,
  }));
  const [base, next] = sides;
  let figure: ReturnType<typeof figureToCompare> = 'mean';
  const timesOf = ({ batches }: typeof base): number[] => batches.map((batch) => batch[figure]);
  const start = performance.now();
  const secs = (): number => (performance.now() - start) / 1000;

  const isOver = (): boolean => {
    if (base.batches.length < Math.max(LEAST_PAIRS, settings.batchWindowSize) || secs() < turns.leastSecs) return false;
    figure = figureToCompare(base.batches, next.batches, PRECISION * turns.leastChange);
    const { log, variance } = ratioOf(timesOf(base), timesOf(next));
    return Math.sqrt(variance) <= PRECISION * Math.max(turns.leastChange, Math.abs(log) / 2) || secs() > turns.mostSecs;
  };

  for (let block = 0, emptyInARow = 0; !isOver(); block++) {
    await next.source.gate?.();
    const [a, b] = randomU32(1, turns.seed + block, { max: 1 })[0] ? [base, next] : [next, base];
    const taken = [];
    for (const side of [a, b, b, a]) taken.push({ side, ...(await runBatch(side.source, side.calls)) });
    for (const { side, valid } of taken) side.discarded += side.calls - valid.length;
    emptyInARow = taken.some(({ valid }) => valid.length === 0) ? emptyInARow + 1 : 0;
    if (emptyInARow === MAX_EMPTY_BATCHES) throw new Error(NO_TIMES);
    if (emptyInARow === 0) for (const { side, valid } of taken) side.batches.push(callTimesOf(valid));
    const callNs = next.batches.at(-1)?.mean ?? 0;
    next.source.report?.({ batches: next.batches.length, window: settings.batchWindowSize, callNs, noisePercent: 0 });
  }
  return mapBoth(sides, (side) => ({
    callsPerBatch: side.calls,
    calibrationMs: side.calibrationMs,
    batches: timesOf(side).map((ns) => ({ ms: (ns * side.calls) / 1e6, callsNs: [] })),
    noisePercent: noiseOf(timesOf(side), settings.batchWindowSize),
    noiseTimeout: false,
    wallSecs: secs(),
    discarded: side.discarded,
  }));
}
