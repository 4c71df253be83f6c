import type { Ending } from '../protocol/ending.js';
import type { ThrottleCause } from '../protocol/sensors.js';

export type OnRetry = (causes: readonly ThrottleCause[], secsLeft: number) => void;

/** `--retry-throttled`: measures again while the GPU is throttled, until a whole run's allowance is spent. */
export class ThrottleRetry {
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
