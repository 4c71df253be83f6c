import type { ThrottleCause, ThrottleLog } from './sensors.js';
import type { Ending } from './ending.js';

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

export type OnRetry = (causes: readonly ThrottleCause[], secsLeft: number) => void;

/** `--retry-throttled`: measures again while the GPU is throttled, until a whole run's allowance is spent. */
export class Patience {
  #msLeft: number;

  constructor(
    secs = 0,
    private readonly onRetry?: OnRetry,
    private readonly now = () => performance.now(),
  ) {
    this.#msLeft = secs * 1000;
  }

  /** It waits by measuring, because a cap on an idle GPU does not show. */
  async outlast(measure: () => Promise<Ending>): Promise<Ending> {
    let ending = await measure();
    const causes = causesOf(ending);
    if (causes && this.#msLeft > 0) this.onRetry?.(causes, this.#msLeft / 1000);
    while (causesOf(ending) && this.#msLeft > 0) {
      const start = this.now();
      ending = await measure();
      this.#msLeft -= this.now() - start;
    }
    return ending;
  }
}

function causesOf(ending: Ending): readonly ThrottleCause[] | undefined {
  return ending.status === 'measured' ? ending.figures.throttled : undefined;
}
