import type { Params } from '../api/params.js';
import { randomF32 } from '../api/random.js';
import { roundUp } from '../base/round-up.js';
import { KiB, MiB } from '../base/units.js';
import type { Settings } from '../plan/settings.js';
import type { Ending } from './ending.js';
import type { Instruments } from './instruments.js';
import { LiveRow } from './live-row.js';
import type { Progress } from './loop.js';
import { rigOf } from './measure-row.js';
import type { Subject } from './measurer.js';
import { type Both, mapBoth, timeInTurns, type Turns } from './turns.js';

export interface Entrant extends Subject {
  readonly settings: Settings;
  readonly params?: Params;
}

/** One set-up of each of two rows, and their turns. */
export interface Round extends Turns {
  /** Counting from 0. */
  readonly number: number;
  /** Keeps BASE set up, for the round of the same number against a later NEW. */
  readonly keepsBase?: boolean;
}

/** A row that ended only because the other did has no ending. */
export type RoundEndings = Both<Ending | null>;

export const KEPT = { rounds: 3, rows: 12, shareOfMemory: 0.25 };
const SPACER = { least: 4 * KiB, most: 64 * MiB, shareOfMemory: 1 / 64 };

/** Takes two rows through their life side by side. */
export class Rounds {
  readonly #kept = new Map<string, { readonly row: LiveRow; readonly verified: boolean }>();

  constructor(private readonly instruments: Instruments) {}

  async measure(entrants: Both<Entrant>, round: Round, report?: (progress: Progress) => void): Promise<RoundEndings> {
    const key = JSON.stringify([entrants[0].id, entrants[0].settings, round.number]);
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    const rows: [LiveRow?, LiveRow?] = [kept?.row];
    const fresh = (round.number % 2 ? ([1, 0] as const) : ([0, 1] as const)).filter((side) => !rows[side]);
    const spacers: GPUBuffer[] = [];
    let measurements;
    try {
      for (const side of fresh) {
        const { settings, params = {} } = entrants[side];
        spacers.push(this.#spacer(round.seed + side, settings));
        rows[side] = await LiveRow.prepare(this.instruments, entrants[side], settings, params);
        await rows[side].check();
      }
      const live = rows as unknown as Both<LiveRow>;
      const rigs = mapBoth(live, (row) => rigOf(row, report));
      const timings = await timeInTurns(rigs, entrants[1].settings, round);
      for (const side of fresh) await live[side].check();
      measurements = mapBoth(timings, (timing, side) => ({ ...timing, hostNs: live[side].hostNs }));
    } catch (error) {
      if (!rows.some((row) => row?.hasFailed)) for (const row of rows) row?.fail(error);
    }

    const endings: [Ending | null, Ending | null] = [null, null];
    for (const [side, row] of rows.entries()) {
      if (!row) continue;
      const measurement = measurements?.[side];
      const stays = side === 0 && !row.hasFailed && (kept || (measurement && this.#hasRoom(row, round)));
      const ending = stays ? row.ending(measurement) : await row.finish(measurement);
      // A row that is kept has had both of its checks, in its first round.
      if (side === 0 && kept && ending.status === 'measured') ending.figures.verified = kept.verified;
      if (stays)
        this.#kept.set(key, kept ?? { row, verified: ending.status === 'measured' && ending.figures.verified });
      if (measurement || row.hasFailed) endings[side] = ending;
    }
    for (const spacer of spacers) spacer.destroy();
    if (!rows.some((row) => row?.lackedMemory) || this.#kept.size === 0) return endings;
    await this.clear();
    return this.measure(entrants, round, report);
  }

  async clear(): Promise<void> {
    for (const { row } of this.#kept.values()) await row.finish();
    this.#kept.clear();
  }

  #hasRoom({ settings }: LiveRow, { keepsBase = false, number }: Round): boolean {
    const fits = this.instruments.watch.ledger.bytes <= KEPT.shareOfMemory * settings.maxMemory;
    return keepsBase && fits && number < KEPT.rounds && this.#kept.size < KEPT.rows;
  }

  /** An allocator would give each set-up the places that the last one left. A buffer of a seeded size moves it. */
  #spacer(seed: number, { maxMemory }: Settings): GPUBuffer {
    const most = Math.max(SPACER.least, Math.min(SPACER.most, SPACER.shareOfMemory * maxMemory));
    const [share = 0] = randomF32(1, seed);
    const size = roundUp(Math.ceil(SPACER.least + share ** 2 * (most - SPACER.least)), SPACER.least);
    return this.instruments.watch.createOwnBuffer({ label: 'spacer', size, usage: GPUBufferUsage.STORAGE });
  }
}
