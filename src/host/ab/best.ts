import type { Change } from '../../analysis/compare/statistics.js';
import { percent, verdictOf } from '../../analysis/compare/verdict.js';
import type { Decision } from './decide.js';

interface Version {
  readonly label: string;
  /** From BASE. */
  readonly difference: number;
  readonly margin: number;
}

const BASE: Version = { label: 'BASE', difference: 0, margin: 0 };

/** The fastest version of each row so far. Each was measured in turns with BASE, so a drift between them cancels. */
export class BestSoFar {
  readonly #best = new Map<string, Version>();

  /** Notes in the row how it stands to the best, and takes it as the best if it is that. */
  enter(label: string, { row, estimate, leastPercent }: Decision): void {
    const best = this.#best.get(row.id) ?? BASE;
    const own = { label, difference: estimate.difference, margin: estimate.margin?.joint ?? Infinity };
    const margin = Math.hypot(own.margin, best.margin);
    const change: Change = { difference: own.difference - best.difference, margin: { joint: margin, own: margin } };
    row.best = {
      label: best.label,
      verdict: verdictOf(change, leastPercent),
      change_percent: percent(change.difference),
    };
    // A gain that noise could explain would make a lucky save the best, and an unchecked one may do less.
    const isSound = (row.new.verified || !row.base.verified) && row.outputs?.state !== 'changed';
    if (change.difference < -margin && isSound) this.#best.set(row.id, own);
  }
}
