import type { Ending } from './ending.js';

/** Of BASE, then of NEW. */
export type Both<T> = readonly [base: T, next: T];

export const mapBoth = <T, U>([base, next]: Both<T>, map: (each: T, side: 0 | 1) => U): Both<U> => [
  map(base, 0),
  map(next, 1),
];

/** How long two rows take turns. */
export interface Interleaving {
  /** Of the order. */
  readonly seed: number;
  /** The batches that calibration starts from. */
  readonly calls: Both<number>;
  /** The least change that counts, as a share of the time. */
  readonly leastChange: number;
  readonly leastSecs: number;
  readonly mostSecs: number;
}

/** One set-up of each of two rows, and their turns. */
export interface Round extends Interleaving {
  /** Counting from 0. */
  readonly number: number;
  /** Keeps BASE set up, for the round of the same number against a later NEW. */
  readonly keepsBase?: boolean;
}

/** A row that ended only because the other did has no ending. */
export type RoundEndings = Both<Ending | null>;
