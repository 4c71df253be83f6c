import { expect, test } from 'vitest';
import { gpuMeter } from '../../src/host/tune/gpu-meter.js';
import { scriptedClock } from '../support/clock.js';

/** A meter on a GPU whose first trials are throttled, and take twice as long. */
function meterThrottledFor(trials, budgetSecs) {
  const [lines, clock] = [[], scriptedClock()];
  let done = 0;
  async function measure() {
    clock.advance(2);
    const figures = done++ < trials ? { time_ns: { median: 200 }, throttled: ['power'] } : { time_ns: { median: 100 } };
    return { status: 'measured', resets: true, figures: { verified: true, ...figures } };
  }
  const plan = { specializations: [{ id: 'row' }], plugins: [] };
  const options = { given: {}, budgetSecs, signal: new AbortController().signal, log: (line) => lines.push(line) };
  return { lines, meter: gpuMeter({ machine: {}, measure }, plan, options) };
}

test('a throttled trial is measured again, so that its variant is not blamed', async () => {
  const { meter, lines } = meterThrottledFor(3, 1000);
  expect(await meter.measure('row', {})).toEqual({ status: 'measured', ns: 100 });
  expect(lines).toEqual(['The GPU is throttled. Measuring again.']);
});

test('throttling that lasts is warned of once, and the search goes on', async () => {
  const { meter, lines } = meterThrottledFor(Infinity, 0.02);
  expect([await meter.measure('row', {}), await meter.measure('row', {})]).toMatchObject([{ ns: 200 }, { ns: 200 }]);
  expect(lines).toEqual([expect.stringContaining('Measuring again'), expect.stringContaining('stays throttled')]);
});
