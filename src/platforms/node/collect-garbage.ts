const MIN_INTERVAL_MS = 1000;
const SHARE_OF_TIME = 0.015;
const MAX_GROWTH_BYTES = 128 * 2 ** 20;

let due = 0;
let residentBytes = 0;

/**
 * Dawn frees encoders, bind groups and pipelines only when their small wrappers are collected, and V8 sees no reason
 * to. Call it often, where nothing is being timed: it collects about once a second, and when memory has jumped.
 */
export function collectGarbage(): void {
  const start = performance.now();
  if (start < due && process.memoryUsage.rss() - residentBytes < MAX_GROWTH_BYTES) return;
  globalThis.gc?.();
  const end = performance.now();
  due = end + Math.max(MIN_INTERVAL_MS, (end - start) / SHARE_OF_TIME);
  residentBytes = process.memoryUsage.rss();
}
