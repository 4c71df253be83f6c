import { Stopped } from '../../src/host/tune/meter.js';
import { Space } from '../../src/host/tune/space.js';

/** A GPU that follows a script: `script(params, rowId)` gives nanoseconds or a fault. Its clock is its own. */
export function scriptedMeter(script, { secs = () => 0.1, stopAfter = Infinity } = {}) {
  let clock = 0;
  const calls = [];
  return {
    calls,
    now: () => clock,
    stopped: () => calls.length >= stopAfter,
    async measure(id, params, timeoutSecs) {
      if (calls.length >= stopAfter) throw new Stopped();
      calls.push({ id, params, timeoutSecs });
      clock += secs(params, id);
      const answer = script(params, id, calls.length);
      return typeof answer === 'number' ? { status: 'measured', ns: answer } : { status: answer, reason: 'scripted' };
    },
  };
}

export function task(ranges, { id = 'group', rows = ['row'], allows, baseline = {}, seed = 1, settings = {} } = {}) {
  const weighted = rows.map((row) => ({ id: row, weight: 1 }));
  return { id, rows: weighted, space: new Space(ranges, allows), baseline, seed, settings };
}

export const isDefault = (params) => Object.keys(params).length === 0;
