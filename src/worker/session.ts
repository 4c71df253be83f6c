import type { Settings } from '../plan/settings.js';
import { CEILING_ID, type CeilingKind, ceilingSettings } from '../protocol/ceiling.js';
import type { Ending } from '../protocol/ending.js';
import { identityOf, infoOf } from '../protocol/identity.js';
import type { Machine } from '../protocol/machine.js';
import type { MeasureOptions, Measurer, RowTask, Subject } from '../protocol/measurer.js';
import type { OutputRules, OutputsAnswer } from '../protocol/outputs.js';
import { type Both, mapBoth, type Round, type RoundEndings } from '../protocol/round.js';
import { computeBenchmark } from './ceilings/compute.js';
import { copyBenchmark } from './ceilings/copy.js';
import { lendDevice } from './device/lend.js';
import { Instruments } from './instruments.js';
import type { Sides } from './outputs/compare-rows.js';
import type { Platform } from './platform.js';
import { endingOf } from './row/errors.js';
import { Prefetcher } from './row/prefetcher.js';
import { RowPairs } from './row/row-pairs.js';
import { VariantCache } from './row/variant-cache.js';

/** Measures rows on one device, in this process. */
export class Session implements Measurer {
  readonly #variants: VariantCache;
  readonly #prefetcher: Prefetcher;
  readonly #pairs: RowPairs;

  private constructor(private readonly instruments: Instruments) {
    this.#variants = new VariantCache(instruments);
    this.#prefetcher = new Prefetcher(instruments);
    this.#pairs = new RowPairs(instruments);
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

  async measure(subject: Subject, settings: Settings, options: MeasureOptions = {}): Promise<Ending> {
    const isVariant = options.keepsSetUp && subject.benchmark.tuning?.sharesSetUp;
    const [used, unused] = isVariant ? [this.#variants, this.#prefetcher] : [this.#prefetcher, this.#variants];
    await unused.clear();
    const ending = await used.measure(subject, settings, options);
    return this.instruments.takeDamage() ? { ...ending, needsFreshWorker: true } : ending;
  }

  async round(tasks: Both<RowTask>, round: Round, onProgress?: MeasureOptions['onProgress']): Promise<RoundEndings> {
    await this.#prefetcher.clear();
    const endings = await this.#pairs.measure(tasks, round, onProgress);
    if (!this.instruments.takeDamage()) return endings;
    // A slip in a shader is a part of editing. On a device that is still sound, it is not worth BASE's set-ups.
    const [base, next] = endings;
    const isSlip = base?.status !== 'failed' && next?.status === 'failed' && next.cause === 'webgpu';
    if (round.keepsBase && isSlip && !(await this.instruments.watch.errors.take())) return endings;
    return mapBoth(endings, (ending) => ending && { ...ending, needsFreshWorker: true });
  }

  async outputs(sides: Sides, rules: OutputRules): Promise<OutputsAnswer> {
    const { compareRows } = await import('./outputs/compare-rows.js');
    const compare = (): Promise<OutputsAnswer> =>
      compareRows(this.instruments, sides, rules).then((report) => ({ status: 'compared', report }), endingOf);
    let answer = await compare();
    if (answer.status === 'skipped') {
      // That may be for the memory of the rows that are kept.
      await this.#clear();
      answer = await compare();
    }
    return this.instruments.takeDamage() ? { ...answer, needsFreshWorker: true } : answer;
  }

  /** Has this `gpu` hand the session's device to any library that asks it for one. */
  lendThrough(gpu: GPU): void {
    lendDevice(gpu, this.instruments.watch);
  }

  ceiling(kind: CeilingKind): Promise<Ending> {
    return this.measure(
      { id: CEILING_ID, benchmark: kind === 'copy' ? copyBenchmark : computeBenchmark },
      ceilingSettings(this.machine),
    );
  }

  async close(): Promise<void> {
    await this.#clear();
    await this.instruments.close();
  }

  async #clear(): Promise<void> {
    await this.#variants.clear();
    await this.#prefetcher.clear();
    await this.#pairs.clear();
  }
}
