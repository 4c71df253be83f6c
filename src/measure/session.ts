import type { Settings } from '../plan/settings.js';
import { computeBenchmark } from './compute-ceiling.js';
import { CEILING_ID, ceilingSettings, copyBenchmark } from './copy-ceiling.js';
import type { Ending } from './ending.js';
import { lendDevice } from './gpu/lend.js';
import { identityOf, infoOf } from './identity.js';
import { Instruments } from './instruments.js';
import { Lookahead } from './lookahead.js';
import type { Machine } from './machine.js';
import type { CeilingKind, MeasureOptions, Measurer, Subject } from './measurer.js';
import type { Platform } from './platform.js';
import { type Entrant, type Round, type RoundEndings, Rounds } from './rounds.js';
import { Shelf } from './shelf.js';
import { type Both, mapBoth } from './turns.js';

/** Measures rows on one device, in this process. */
export class Session implements Measurer {
  readonly #shelf: Shelf;
  readonly #lookahead: Lookahead;
  readonly #rounds: Rounds;

  private constructor(private readonly instruments: Instruments) {
    this.#shelf = new Shelf(instruments);
    this.#lookahead = new Lookahead(instruments);
    this.#rounds = new Rounds(instruments);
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
    const [used, unused] = isVariant ? [this.#shelf, this.#lookahead] : [this.#lookahead, this.#shelf];
    await unused.clear();
    const ending = await used.measure(subject, settings, options);
    return this.instruments.takeDamage() ? { ...ending, needsFreshWorker: true } : ending;
  }

  async round(entrants: Both<Entrant>, round: Round, onProgress?: MeasureOptions['onProgress']): Promise<RoundEndings> {
    await this.#lookahead.clear();
    const endings = await this.#rounds.measure(entrants, round, onProgress);
    if (!this.instruments.takeDamage()) return endings;
    // A slip in a shader is a part of editing. On a device that is still sound, it is not worth BASE's set-ups.
    const [base, next] = endings;
    const isSlip = base?.status !== 'failed' && next?.status === 'failed' && next.cause === 'webgpu';
    if (round.keepsBase && isSlip && !(await this.instruments.watch.errors.take())) return endings;
    return mapBoth(endings, (ending) => ending && { ...ending, needsFreshWorker: true });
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
    await this.#shelf.clear();
    await this.#lookahead.clear();
    await this.#rounds.clear();
    await this.instruments.close();
  }
}
