import { GiB } from '../../base/units.js';
import type { Settings } from '../../plan/settings.js';
import type { Ending } from '../../protocol/ending.js';
import type { MeasureOptions, RowTask, Subject } from '../../protocol/measurer.js';
import { BufferPool } from '../device/buffer-pool.js';
import type { Instruments } from '../instruments.js';
import { checkAndTime } from './check-and-time.js';
import { LiveRow } from './live-row.js';

/** Once the live rows hold this much, no further one is set up. */
const ROOM = { shareOfLimit: 0.25, bytes: 8 * GiB };

const keyOf = ({ id, settings, params = {} }: RowTask): string => JSON.stringify([id, settings, params]);

/** Sets the coming rows of a sweep up early, so that their kernels compile while the present one is measured. */
export class Prefetcher {
  /** A row whose set-up did not succeed has `undefined`, so that it gets another only in its own turn. */
  readonly #rows = new Map<string, { row: LiveRow; compiled: Promise<void> } | undefined>();
  readonly #pool = new BufferPool();

  constructor(private readonly instruments: Instruments) {}

  async measure(subject: Subject, settings: Settings, options: MeasureOptions): Promise<Ending> {
    const { params = {}, comingRows = [], onProgress } = options;
    const key = keyOf({ ...subject, settings, params });
    const early = this.#rows.get(key);
    this.#rows.delete(key);
    await this.#keepOnly(comingRows);
    if (!settings.reuseBuffers) await this.#freePool();
    const row = early?.row ?? (await LiveRow.prepare(this.instruments, subject, settings, params, this.#pool));
    if (!row.hasFailed) await this.#setUp(comingRows);
    await early?.compiled;
    const ending = await row.finish(await checkAndTime(row, onProgress));
    const othersHoldMemory = this.#pool.bytes > 0 || [...this.#rows.values()].some(Boolean);
    if (!row.lackedMemory || !othersHoldMemory) return ending;
    await this.clear();
    return this.measure(subject, settings, { params, onProgress });
  }

  async clear(): Promise<void> {
    await this.#keepOnly([]);
    await this.#freePool();
  }

  async #freePool(): Promise<void> {
    // It fails only on a lost device, which the next row reports.
    if (this.#pool.bytes > 0) await this.instruments.watch.free(this.#pool.takeAll()).catch(() => {});
  }

  async #keepOnly(wanted: readonly RowTask[]): Promise<void> {
    const keys = wanted.map(keyOf);
    for (const [key, early] of this.#rows) {
      if (keys.includes(key)) continue;
      this.#rows.delete(key);
      await early?.row.finish();
    }
  }

  async #setUp(comingRows: readonly RowTask[]): Promise<void> {
    const { instruments } = this;
    for (const coming of comingRows) {
      const [key, { settings, params = {} }] = [keyOf(coming), coming];
      if (this.#rows.has(key)) continue;
      const liveBytes = instruments.watch.ledger.bytes - this.#pool.bytes;
      if (liveBytes > Math.min(ROOM.bytes, ROOM.shareOfLimit * settings.maxMemory)) return;
      const row = await LiveRow.prepare(instruments, coming, settings, params, this.#pool);
      if (row.hasFailed) await row.finish();
      this.#rows.set(key, row.hasFailed ? undefined : { row, ...(await row.startCompiling(params)) });
    }
  }
}
