// Generated from schemas/tuned.schema.json by `node scripts/schema-types.js`. Edit the schema, not this file.

/** `wrong`: it failed the output check, or wrote something else than the default. `compile`: it did not compile. `crash`: it lost the device or ended the worker. `timeout`: it hung. `error`: it threw, or WebGPU rejected its work. `skipped`: it skipped a row that the default runs. `unchecked`: it set no output check. */
export type Fault = 'wrong' | 'compile' | 'crash' | 'timeout' | 'error' | 'skipped' | 'unchecked';
/** Nanoseconds per call, in the order of `rows`; null where a row was not measured. */
export type RowTimes = (number | null)[];

/** The kernel parameters that `primbench tune` chose, and that `primbench run --tuned` uses. */
export interface TunedFile {
  /** The version of this layout. */
  schema_version: 1;
  /** The name of the adapter that was measured. */
  adapter: string;
  /** Sorted by id. */
  groups: TunedGroup[];
}

/** The rows that share their parameters. Only `id` and `params` are needed to use it. */
export interface TunedGroup {
  /** The id of its rows without the axes that are not compile-time: `fill/type: i32`. */
  id: string;
  params: Params;
  /** `tuned`: `params` beat the default by more than the noise. `default`: nothing did. `unfinished`: `params` is the best so far. `failed`: the default could not be measured. */
  verdict?: 'tuned' | 'default' | 'unfinished' | 'failed';
  /** Why the default could not be measured. */
  reason?: string;
  search?: SearchRecord;
}

/** A value for every parameter, by label. Empty means the kernel's own default. */
export interface Params {
  [k: string]: number;
}

/** What was measured. `tune --resume` goes on from it. */
export interface SearchRecord {
  /** The settings and plugin options that the times depend on. */
  settings: {
    [k: string]: unknown;
  };

  baseline: Params;
  /** The values of each parameter. */
  ranges: {
    [k: string]: number[];
  };

  /** How many combinations the constraints and the device allow. */
  allowed: number;
  /** Whether all of them were tried. */
  exhausted: boolean;
  /** The rows of the group. */
  rows: SearchedRow[];
  /** Every variant that was tried: the finalists, the other ranked ones, then the rest, each best first. */
  variants: VariantRecord[];
}

/** One row of a group. */
export interface SearchedRow {
  /** Its id. */
  id: string;
  /** Its share of the score; 0 if it was skipped. */
  weight: number;
  /** The time per call of the default; null if the row was skipped. */
  default_ns: number | null;
}

/** One combination of the parameters. */
export interface VariantRecord {
  params: Params;
  /** `ranked`: checked and timed on every row. `dropped`: too slow on the first rows. Otherwise its fault. */
  status: ('ranked' | 'dropped') | Fault;
  /** The row and the message of a fault. */
  reason?: string;
  speedup?: Speedup;
  times_ns: RowTimes;
  /** For a finalist, the rounds in which it was interleaved with the default. Times are means over them. */
  final?: {
    /** How many there were. */
    rounds: number;
    speedup: Speedup;
    /** To win, its score must pass 1 by more than this: the 99% interval over the rounds, and at least 0.005. */
    noise: number;
    times_ns: RowTimes;
    default_ns: RowTimes;
  };
}

/** The default's time over the variant's. */
export interface Speedup {
  /** The weighted mean over the rows. */
  score: number;
  /** On its worst row. */
  min: number;
  /** The plain mean. */
  mean: number;
  /** On its best row. */
  max: number;
}
