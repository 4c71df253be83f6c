import type { ThrottleCause, ThrottleLog } from '../../protocol/sensors.js';

/** A power cap that lasts for minutes still drops out of the driver's reports for up to about this long. */
const MEMORY_MS = 3000;

/** What held the GPU back around a stretch of measuring. `isThorough` waits for a report that covers its end. */
export async function throttlingDuring(
  log: ThrottleLog,
  [start, end]: readonly [number, number],
  isThorough: boolean,
): Promise<ThrottleCause[]> {
  if (isThorough) await log.catchUp(end);
  return log.causesSince(start - MEMORY_MS);
}
