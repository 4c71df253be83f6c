import { describe, expect, it, vi } from 'vitest';
import { ThrottleRetry } from '../../src/sweep/throttle-retry.js';
import { throttlingDuring } from '../../src/worker/guards/throttling.js';

/** A GPU on which a row takes a second, and which is throttled in these seconds. */
function scripted(secs, isThrottled) {
  let now = 0;
  const onRetry = vi.fn();
  const patience = new ThrottleRetry(secs, onRetry, () => now * 1000);
  const measure = async () => ({
    status: 'measured',
    figures: { at: now, ...(isThrottled(now++) && { throttled: ['power'] }) },
  });
  return { onRetry, next: async () => (await patience.outlast(measure)).figures };
}

describe('retrying throttled rows', () => {
  it('keeps the first measurement after the throttling, and says once that it waits', async () => {
    const { next, onRetry } = scripted(60, (second) => second >= 1 && second < 10);
    expect([await next(), await next(), await next()]).toEqual([{ at: 0 }, { at: 10 }, { at: 11 }]);
    expect(onRetry.mock.calls).toEqual([[['power'], 60]]);
  });

  it('has one allowance for the whole run, and then keeps marked rows', async () => {
    const { next, onRetry } = scripted(5, (second) => second !== 3);
    expect(await next()).toEqual({ at: 3 });
    expect(await next()).toEqual({ at: 6, throttled: ['power'] });
    expect(await next()).toEqual({ at: 7, throttled: ['power'] });
    expect(onRetry.mock.calls.map(([, secsLeft]) => secsLeft)).toEqual([5, 2]);
  });

  it('is off by default', async () => {
    expect(await scripted(undefined, () => true).next()).toEqual({ at: 0, throttled: ['power'] });
  });

  it('never replaces a failure with a later success', async () => {
    const failure = { status: 'failed', cause: 'check', reason: 'wrong' };
    const attempts = [
      { status: 'measured', figures: { throttled: ['heat'] } },
      failure,
      { status: 'measured', figures: {} },
    ];
    expect(await new ThrottleRetry(60).outlast(async () => attempts.shift())).toBe(failure);
  });
});

it('a row counts as throttled through the gaps in the reports of a lasting cap', async () => {
  const seenAt = (time) => ({ causesSince: (since) => (time >= since ? ['power'] : []) });
  expect(await throttlingDuring(seenAt(8000), [10_000, 10_100], false)).toEqual(['power']);
  expect(await throttlingDuring(seenAt(5000), [10_000, 10_100], false)).toEqual([]);
});
