import { roundUp } from '../../../primitives/src/support/round-up.js';
import { randomF32 } from '../../api/random.js';
import { KiB, MiB } from '../../base/units.js';
import type { Settings } from '../../plan/settings.js';
import type { Ending } from '../../protocol/ending.js';
import type { Progress, RowTask } from '../../protocol/measurer.js';
import { type Both, mapBoth, type Round, type RoundEndings } from '../../protocol/round.js';
import type { Instruments } from '../instruments.js';
import { timeInterleaved } from '../timing/interleave.js';
import { batchSourceOf } from './check-and-time.js';
import { LiveRow } from './live-row.js';
import { profileRows } from './profile-rows.js';

export const KEPT = { rounds: 3, rows: 12, shareOfMemory: 0.25 };
const SPACER = { least: 4 * KiB, most: 64 * MiB, shareOfMemory: 1 / 64 };

/** Takes two rows through their life side by side. */
export class RowPairs {
  readonly #kept = new Map<string, { readonly row: LiveRow; readonly verified: boolean }>();

  constructor(private readonly instruments: Instruments) {}

  async measure(tasks: Both<RowTask>, round: Round, report?: (progress: Progress) => void): Promise<RoundEndings> {
    const key = JSON.stringify([tasks[0].id, tasks[0].settings, round.number]);
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    const rows: [LiveRow?, LiveRow?] = [kept?.row];
    const fresh = (round.number % 2 ? ([1, 0] as const) : ([0, 1] as const)).filter((side) => !rows[side]);
    const spacers: GPUBuffer[] = [];
    let measurements;
    try {
      for (const side of fresh) {
        const { settings, params = {} } = tasks[side];
        spacers.push(this.#spacer(round.seed + side, settings));
        rows[side] = await LiveRow.prepare(this.instruments, tasks[side], settings, params);
        await rows[side].check();
      }
      const live = rows as unknown as Both<LiveRow>;
      const sources = mapBoth(live, (row) => batchSourceOf(row, report));
      const timings = await timeInterleaved(sources, tasks[1].settings, round);
      const profiles = await profileRows(live);
      for (const side of fresh) await live[side].check();
      measurements = mapBoth(timings, (timing, side) => ({
        ...timing,
        hostNs: live[side].hostNs,
        profile: profiles[side],
      }));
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
    return this.measure(tasks, round, report);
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
