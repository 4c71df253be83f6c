import type { RowTask } from '../../protocol/measurer.js';
import type { OutputRules } from '../../protocol/outputs.js';
import type { Both } from '../../protocol/round.js';
import type { OutputReport } from '../../results/generated/comparison.js';
import { isReadable } from '../device/readable.js';
import type { Instruments } from '../instruments.js';
import { differs, isReordered, isSettled, type Match, matchOutputs, REASONS } from './match.js';
import { type Difference, PartComparer } from './parts.js';
import { reportOf } from './report.js';
import type { Snapshot } from './snapshot.js';
import { Trial } from './trial.js';

/** The two rows whose outputs are compared. */
export interface Sides {
  readonly tasks: Both<RowTask>;
  /** Set if their modules are good for only one set-up. */
  readonly needReloading?: boolean;
  /** The same row from modules that are loaded anew, where each version has modules of its own. */
  reload?(side: 0 | 1): Promise<RowTask>;
}

/** A call that forgets to clear what it adds to is right the first time. */
const CALLS = 2;
/** With random input, so few items may agree in two set-ups by chance, as a sum or a maximum often does. */
const FEW_ITEMS = 16;
const FURTHER_SET_UPS = [0, 1, 0, 1, 0, 1, 0, 1] as const;

const differenceOf = ({ finding }: Match): Difference => finding as Difference;

/** One go at comparing two rows. Each is set up for it, so that both have made the same number of calls. */
class Attempt {
  readonly #comparer: PartComparer;
  readonly #live = new Set<Trial>();
  #calls = 0;

  constructor(
    private readonly instruments: Instruments,
    private readonly sides: Sides,
    private readonly isFresh: boolean,
    tolerance: number,
  ) {
    this.#comparer = new PartComparer(instruments.watch, tolerance);
  }

  async run(draws: boolean): Promise<OutputReport> {
    const [base, next] = [await this.#setUp(0, this.isFresh), await this.#setUp(1, this.isFresh)];
    let [before, matches]: [Snapshot?, Match[]?] = [];
    do {
      this.#calls++;
      before = await base.call();
      matches = await this.#match(base, before, await next.call());
    } while (this.#calls < CALLS && matches.every(isSettled));

    const picture = draws ? matches.filter(differs).find((match) => differenceOf(match).draw) : undefined;
    const pictures = picture && (await this.#read(base, async () => differenceOf(picture).draw?.()));
    if (picture) differenceOf(picture).report.pictures = pictures;
    await this.#finish(next);
    const suspects = matches.filter((match) => !isSettled(match) && match.part);
    const excuses = suspects.length > 0 ? await this.#excuses(base, before, suspects) : new Map();
    return reportOf(matches, excuses, this.#calls);
  }

  async close(): Promise<void> {
    for (const trial of this.#live) await this.#finish(trial);
    this.#comparer.destroy();
  }

  /** Sets BASE up again, to see which of the differences it has from itself. */
  async #excuses(base: Trial, before: Snapshot, suspects: readonly Match[]): Promise<Map<Match, 'random' | 'order'>> {
    const excuses = new Map<Match, 'random' | 'order'>();
    let isUnordered = false;
    const isRandom = await this.#withAnother(0, async (again) => {
      for (const suspect of suspects) {
        const own = await this.#against(base, before, again, suspect);
        if (typeof own === 'string') continue;
        if (!own?.reordering) excuses.set(suspect, 'random');
        else if (suspect.part) [suspect.part.use.append, isUnordered] = ['appended', true];
      }
      return suspects.some(isDoubtful) && this.#read(base, () => this.#differsAnywhere(before, again));
    });
    // Where BASE has shown that the order varies, NEW has yet to be compared in any order.
    const again = isUnordered ? await this.#withAnother(1, (after) => this.#match(base, before, after)) : [];
    for (const suspect of suspects) {
      if (!excuses.has(suspect) && again.some((match) => match.name === suspect.name && isReordered(match)))
        excuses.set(suspect, 'order');
    }
    for (const side of isRandom ? FURTHER_SET_UPS : []) {
      if (!suspects.some(isDoubtful)) break;
      await this.#withAnother(side, async (again) => {
        const matches = await this.#match(base, before, again);
        for (const suspect of suspects.filter(isDoubtful)) {
          const isEqual = matches.some((match) => match.name === suspect.name && isSettled(match));
          if (isEqual === (side === 1)) excuses.set(suspect, 'random');
        }
      });
    }
    return excuses;

    function isDoubtful(suspect: Match): boolean {
      return !excuses.has(suspect) && (differenceOf(suspect).report.differing ?? Infinity) < FEW_ITEMS;
    }
  }

  /** The same code makes its resources in the same order. */
  async #against(base: Trial, before: Snapshot, again: Snapshot, { part }: Match): Promise<Match['finding']> {
    const twin = part && again.all[before.all.indexOf(part.use)];
    if (!twin || !isReadable(twin.resource) || 'size' in twin.resource !== 'size' in part.use.resource)
      return undefined;
    return this.#read(base, () => this.#comparer.compare(part, twin, true));
  }

  async #differsAnywhere({ all }: Snapshot, again: Snapshot): Promise<boolean> {
    for (const [at, use] of all.entries()) {
      const twin = again.all[at];
      if (!use.isTouched || !twin || !isReadable(use.resource) || !isReadable(twin.resource)) continue;
      if (!(await this.#comparer.haveSameBits(use, twin))) return true;
    }
    return false;
  }

  /** From modules of its own, since the data that a module makes as it loads may be random too. */
  async #withAnother<T>(side: 0 | 1, look: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const trial = await this.#setUp(side, true);
    for (let call = 1; call < this.#calls; call++) await trial.call();
    const value = await look(await trial.call());
    await this.#finish(trial);
    return value;
  }

  #match(base: Trial, before: Snapshot, after: Snapshot): Promise<Match[]> {
    return this.#read(base, () => matchOutputs(this.#comparer, before, after));
  }

  /** A read that the device rejects gives zeros, which must not pass for the output. */
  #read<T>({ row }: Trial, work: () => Promise<T>): Promise<T> {
    return row.turn(async () => {
      const value = await work();
      await this.instruments.watch.errors.check();
      return value;
    });
  }

  async #setUp(side: 0 | 1, isFresh: boolean): Promise<Trial> {
    const reloaded = isFresh ? await this.sides.reload?.(side) : undefined;
    const trial = await Trial.prepare(this.instruments, reloaded ?? this.sides.tasks[side], reloaded !== undefined);
    this.#live.add(trial);
    return trial;
  }

  async #finish(trial: Trial): Promise<void> {
    this.#live.delete(trial);
    await trial.row.finish();
  }
}

/** Compares what two rows write. It throws what either row throws. */
export async function compareRows(
  instruments: Instruments,
  sides: Sides,
  { tolerance, draws = false }: OutputRules,
): Promise<OutputReport> {
  const attempt = (isFresh: boolean): Promise<OutputReport> => {
    const each = new Attempt(instruments, sides, isFresh, tolerance);
    return each.run(draws).finally(() => each.close());
  };
  // What a module holds on to, such as a pool or the state of a generator, depends on how often it has run.
  const keeps = sides.tasks.some(({ settings }) => settings.keepResources);
  if (!sides.reload || sides.needReloading || keeps) return attempt(true);
  const report = await attempt(false).catch(() => undefined);
  const mayBeHistory = report?.left_out.some(({ reason }) => reason === REASONS.kept || reason === REASONS.random);
  return !report || mayBeHistory ? attempt(true) : report;
}
