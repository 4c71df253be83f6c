import type { Params } from '../api/params.js';
import type { Settings } from '../plan/settings.js';
import { CEILING_ID, ceilingSettings, copyBenchmark } from './copy-ceiling.js';
import type { Ending } from './ending.js';
import { identityOf, infoOf } from './identity.js';
import { Instruments } from './instruments.js';
import { LiveRow } from './live-row.js';
import type { Machine } from './machine.js';
import { measureRow } from './measure-row.js';
import type { MeasureOptions, Measurer, Subject } from './measurer.js';
import type { Platform } from './platform.js';
import { Shelf } from './shelf.js';

/** Measures rows on one device, in this process. */
export class Session implements Measurer {
  readonly #shelf: Shelf;

  private constructor(private readonly instruments: Instruments) {
    this.#shelf = new Shelf(instruments);
  }

  static async open(
    device: GPUDevice,
    platform: Platform,
    identity = identityOf(infoOf(device.adapterInfo)),
  ): Promise<Session> {
    return new Session(await Instruments.open(device, platform, identity));
  }

  get machine(): Machine {
    return this.instruments.machine;
  }

  get isTainted(): boolean {
    return this.instruments.isTainted;
  }

  /** For a caller that takes the row through its life itself. */
  prepare(subject: Subject, settings: Settings, params: Params = {}): Promise<LiveRow> {
    return LiveRow.prepare(this.instruments, subject, settings, params);
  }

  async measure(subject: Subject, settings: Settings, options: MeasureOptions = {}): Promise<Ending> {
    if (options.keepsSetUp && subject.benchmark.tuning?.sharesSetUp)
      return this.#shelf.measure(subject, settings, options);
    await this.#shelf.clear();
    const row = await this.prepare(subject, settings, options.params);
    return row.finish(await measureRow(row, options.onProgress));
  }

  copyCeiling(): Promise<Ending> {
    return this.measure({ id: CEILING_ID, benchmark: copyBenchmark }, ceilingSettings(this.machine));
  }

  async close(): Promise<void> {
    await this.#shelf.clear();
    await this.instruments.close();
  }
}
