import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/** Until the test ends, `performance.now()` moves only by `stepMs` a reading, and by what `advance` is given. */
export function scriptedClock(stepMs = 0.001) {
  const real = performance.now;
  let now = Math.ceil(performance.now());
  performance.now = () => (now += stepMs);
  onTestFinished(() => void (performance.now = real));
  return { advance: (ms) => void (now += ms) };
}

/** Waits for so many timers in turn. Other code gets as many turns meanwhile, however busy the machine is. */
export async function timerTurns(count) {
  for (let turn = 0; turn < count; turn++) await sleep(0);
}

/** Keeps a timer pending until the condition holds. */
export async function until(condition) {
  while (!condition()) await sleep(0);
}
