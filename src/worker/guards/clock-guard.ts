import { type Figures, rounded } from '../../protocol/ending.js';
import type { BatchSource } from '../timing/batch-source.js';
import type { Reading } from '../timing/shader-clock.js';

/** All that the guard needs of a GPU. */
export interface ClockRig {
  /** Keeps the GPU busy for so long, and then reads its clock. */
  read(busyMs: number): Promise<Reading>;
  now(): number;
}

/** A batch's times, and the clock right after it. */
export interface ProbedBatch {
  readonly times: number[];
  readonly reading?: Reading;
}

export interface GuardedBatches extends Pick<BatchSource, 'batch' | 'now'> {
  summary(): NonNullable<Figures['gpu_clock']>;
}

const START_MS = 400;
const SPIN_MS = 10;
const MAX_RECOVERY_MS = 1200;
const MAX_REPEATS_PER_ROW = 8;
const MAX_TOLERANCE = 0.16;

/**
 * Drivers lower the clock of a GPU that is mostly idle, as it is between short rows. Times at a low clock are steady,
 * so only a probe can tell. The guard repeats each batch that ended at a low clock, once spinning has raised it again.
 */
export class ClockGuard {
  /** The fastest probe so far. */
  #topNs = Infinity;
  /** The probe that batches are held to: the fastest since the clock last refused to come back. */
  #levelNs = Infinity;
  #tolerance = 0.02;

  constructor(private readonly source: ClockRig) {}

  /** Finds the top clock. */
  async start(): Promise<void> {
    for (const end = this.source.now() + START_MS; this.source.now() < end;)
      this.#isUp(await this.source.read(SPIN_MS));
  }

  /** For one row. Its wall clock stands still while batches are being repeated, so that they cost no noise timeout. */
  guard(run: (calls: number) => Promise<ProbedBatch>): GuardedBatches {
    const { source } = this;
    const keptNs: number[] = [];
    let [repeats, lostMs] = [0, 0];
    const batch = async (calls: number): Promise<number[]> => {
      for (;;) {
        const start = source.now();
        const { times, reading = await source.read(0) } = await run(calls);
        if (this.#isUp(reading) || repeats === MAX_REPEATS_PER_ROW) {
          if (isSound(reading)) keptNs.push(Math.min(...reading));
          return times;
        }
        repeats++;
        await this.#recover();
        lostMs += source.now() - start;
      }
    };
    const summary = (): ReturnType<GuardedBatches['summary']> => {
      const medianNs = keptNs.toSorted((a, b) => a - b)[keptNs.length >> 1];
      const percent = medianNs ? Math.min(100, rounded((100 * this.#topNs) / medianNs)) : 100;
      return { percent_of_top: percent, repeated_batches: repeats };
    };
    return { batch, now: () => source.now() - lostMs, summary };
  }

  /** Of the two probes the slower may set a record and the faster is judged, so that one outlier does neither. */
  #isUp(reading: Reading): boolean {
    if (!isSound(reading)) return true;
    this.#levelNs = Math.min(this.#levelNs, Math.max(...reading));
    this.#topNs = Math.min(this.#topNs, this.#levelNs);
    return Math.min(...reading) <= this.#levelNs * (1 + this.#tolerance);
  }

  async #recover(): Promise<void> {
    const end = this.source.now() + MAX_RECOVERY_MS;
    let reading: Reading;
    do {
      reading = await this.source.read(SPIN_MS);
      if (this.#isUp(reading)) return;
    } while (this.source.now() < end);
    // Heat, a power limit or another program holds it down. Such a clock wanders, and waiting each time would not help.
    this.#levelNs = Math.max(...reading);
    this.#tolerance = Math.min(MAX_TOLERANCE, 2 * this.#tolerance);
  }
}

function isSound(reading: Reading): boolean {
  return reading.every((ns) => ns > 0);
}
