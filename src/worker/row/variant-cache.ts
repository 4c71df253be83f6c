import type { Settings } from '../../plan/settings.js';
import type { Ending } from '../../protocol/ending.js';
import type { MeasureOptions, Subject } from '../../protocol/measurer.js';
import type { Instruments } from '../instruments.js';
import { checkAndTime } from './check-and-time.js';
import { LiveRow } from './live-row.js';

const MAX_ROWS = 16;
const SHARE_OF_MEMORY = 0.5;

/** Keeps rows live between the variants of a search, so that each is set up once. */
export class VariantCache {
  /** The one unused for longest comes first. */
  readonly #rows = new Map<string, LiveRow>();

  constructor(private readonly instruments: Instruments) {}

  async measure(subject: Subject, settings: Settings, options: MeasureOptions): Promise<Ending> {
    const { params = {}, comingParams = [], onProgress } = options;
    // A search changes the timeout, which only the supervisor reads.
    const key = JSON.stringify([subject.id, { ...settings, timeout: 0 }]);
    const hadRows = this.#rows.size > 0;
    const row = this.#rows.get(key) ?? (await LiveRow.prepare(this.instruments, subject, settings, params));
    this.#rows.delete(key);
    row.vary(params);
    const { compiled } = await row.startCompiling(params);
    if (row.canVary) for (const coming of comingParams) await row.startCompiling(coming);
    await compiled;
    const measurement = await checkAndTime(row, onProgress);
    if (row.canVary) {
      const ending = row.ending(measurement);
      this.#rows.set(key, row);
      await this.#trim(MAX_ROWS, SHARE_OF_MEMORY * settings.maxMemory);
      return ending;
    }
    const ending = await row.finish(measurement);
    if (!hadRows || !row.lackedMemory) return ending;
    await this.clear();
    return this.measure(subject, settings, options);
  }

  clear(): Promise<void> {
    return this.#trim(0, 0);
  }

  async #trim(rows: number, bytes: number): Promise<void> {
    for (const [key, row] of this.#rows) {
      if (this.#rows.size <= rows && this.instruments.watch.ledger.bytes <= bytes) return;
      this.#rows.delete(key);
      await row.finish();
    }
  }
}
