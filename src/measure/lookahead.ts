import { GiB } from '../base/units.js';
import type { Settings } from '../plan/settings.js';
import type { Ending } from './ending.js';
import { Spares } from './gpu/spares.js';
import type { Instruments } from './instruments.js';
import { LiveRow } from './live-row.js';
import { measureRow } from './measure-row.js';
import type { Coming, MeasureOptions, Subject } from './measurer.js';

/** Once the live rows hold this much, no further one is set up. */
const ROOM = { shareOfLimit: 0.25, bytes: 8 * GiB };

const keyOf = ({ id, settings, params = {} }: Coming): string => JSON.stringify([id, settings, params]);

/** Sets the coming rows of a sweep up early, so that their kernels compile while the present one is measured. */
export class Lookahead {
  /** A row whose set-up did not succeed has `undefined`, so that it gets another only in its own turn. */
  readonly #rows = new Map<string, { row: LiveRow; compiled: Promise<void> } | undefined>();
  readonly #spares = new Spares();

  constructor(private readonly instruments: Instruments) {}

  async measure(subject: Subject, settings: Settings, options: MeasureOptions): Promise<Ending> {
    const { params = {}, comingRows = [], onProgress } = options;
    const key = keyOf({ ...subject, settings, params });
    const early = this.#rows.get(key);
    this.#rows.delete(key);
    await this.#keepOnly(comingRows);
    if (!settings.reuseBuffers) await this.#freeSpares();
    const row = early?.row ?? (await LiveRow.prepare(this.instruments, subject, settings, params, this.#spares));
    if (!row.hasFailed) await this.#setUp(comingRows);
    await early?.compiled;
    const ending = await row.finish(await measureRow(row, onProgress));
    const othersHoldMemory = this.#spares.bytes > 0 || [...this.#rows.values()].some(Boolean);
    if (!row.lackedMemory || !othersHoldMemory) return ending;
    await this.clear();
    return this.measure(subject, settings, { params, onProgress });
  }

  async clear(): Promise<void> {
    await this.#keepOnly([]);
    await this.#freeSpares();
  }

  async #freeSpares(): Promise<void> {
    // It fails only on a lost device, which the next row reports.
    if (this.#spares.bytes > 0) await this.instruments.watch.free(this.#spares.takeAll()).catch(() => {});
  }

  async #keepOnly(wanted: readonly Coming[]): Promise<void> {
    const keys = wanted.map(keyOf);
    for (const [key, early] of this.#rows) {
      if (keys.includes(key)) continue;
      this.#rows.delete(key);
      await early?.row.finish();
    }
  }

  async #setUp(comingRows: readonly Coming[]): Promise<void> {
    const { instruments } = this;
    for (const coming of comingRows) {
      const [key, { settings, params = {} }] = [keyOf(coming), coming];
      if (this.#rows.has(key)) continue;
      const liveBytes = instruments.watch.ledger.bytes - this.#spares.bytes;
      if (liveBytes > Math.min(ROOM.bytes, ROOM.shareOfLimit * settings.maxMemory)) return;
      const row = await LiveRow.prepare(instruments, coming, settings, params, this.#spares);
      if (row.hasFailed) await row.finish();
      this.#rows.set(key, row.hasFailed ? undefined : { row, ...(await row.startCompiling(params)) });
    }
  }
}
