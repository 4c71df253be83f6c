import type { Params } from '../../api/params.js';
import type { Fault } from './generated/tuned.js';

/** What came of running one row with one set of parameters. A time is given only for a checked output. */
export type Trial = { status: 'measured'; ns: number } | { status: Fault; reason: string };

/** All that a search knows of the GPU and of time. */
export interface Meter {
  /** Throws `Stopped` if it is stopped meanwhile. */
  measure(id: string, params: Params, timeoutSecs?: number): Promise<Trial>;
  /** Names the variants that come after the one being measured, so that they can compile meanwhile. */
  expect?(coming: readonly Params[]): void;
  /** Seconds since the budget began. */
  now(): number;
  /** Whether the user has interrupted, or the whole budget has ended. */
  stopped(): boolean;
}

/** Ends the search of a group, which keeps what it has found. */
export class Stopped extends Error {}
