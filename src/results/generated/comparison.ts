// Generated from schemas/comparison.schema.json by `node scripts/schema-types.js`. Edit the schema, not this file.

/** `slower` and `faster` are significant, and above the threshold and the floor. `same` is shown to be below them. The rest is `unsure`. */
export type Verdict = 'slower' | 'faster' | 'same' | 'unsure';

/** The output of `primbench compare --json` and `primbench ab --json`. */
export interface Comparison {
  /** Version of this schema. */
  schema_version: 1;
  /** Whether the exit code is 0: no row is slower, and none is lost unless that was allowed. */
  passed: boolean;
  /** The least change that earns a verdict. */
  threshold_percent: number;
  /** The least change in the time of a call that earns a verdict. */
  floor_ns: number;
  /** The chance that all of the intervals hold together. */
  confidence: number;
  base: ComparedSide;
  new: ComparedSide;
  /** Geometric mean of the changes in time per item. */
  geometric_mean_percent: number;
  /** The number of rows with each verdict. */
  counts: {
    /** Rows that got slower. */
    slower: number;
    /** Rows that got faster. */
    faster: number;
    /** Rows that did not change. */
    same: number;
    /** Rows too noisy to tell. */
    unsure: number;
  };

  /** The paired rows, worst first. */
  rows: ComparedRow[];
  /** Rows that BASE measured, and that are missing, skipped, failed, unverified or changed in NEW. */
  lost: LostRow[];
  /** Ids of the measured rows of NEW that pair with none. */
  added: string[];
  /** Remarks, such as the differences that `--force` ignored. */
  notes: string[];
}

/** One side of the comparison. */
export interface ComparedSide {
  /** Its path, its git revision, or its value of the `--by` key. */
  label: string;
  /** The number of repeats. */
  runs: number;
  /** Model of the adapter. */
  adapter: string;
  /** Whether the figures are a CPU's. */
  is_software: boolean;
}

/** A row of NEW beside its row of BASE. */
export interface ComparedRow {
  /** Id of the row of NEW. */
  id: string;
  /** Id of the row of BASE. It differs only under `--by`. */
  base_id: string;
  verdict: Verdict;
  /** Change in time per item. Above zero is slower. */
  change_percent: number;
  /** Confidence interval of the change. Absent if the rows have too few samples to tell, or a single run ended noisy. */
  interval_percent?: {
    /** The lower end. */
    low: number;
    /** The upper end. */
    high: number;
  };

  base: ComparedFigures;
  new: ComparedFigures;
  /** Whether both sides ran the same shaders and commands. Absent if a side has no record of them. */
  same_commands?: boolean;
  /** If both sides were profiled, every kernel, with the largest change in time first. Otherwise, the kernels that differ. */
  kernels?: ComparedKernel[];
  /** For a profiled row that is slower or faster: the label of the kernel that has most of the change, if one has. */
  cause?: string;
  /** From `ab`: how much was measured. */
  turns?: {
    /** How often each side was set up. */
    set_ups: number;
    /** The batches of each side. */
    batches: number;
    /** Wall time of the batches of both, without set-up, checks and warm-up. */
    secs: number;
  };

  outputs?: OutputReport;
  /** From `ab --watch`: the row beside its fastest version so far. */
  best?: {
    /** That version: `BASE`, `start`, or a save such as `save 3`. */
    label: string;
    verdict: Verdict;
    /** Change in time per item from that version. */
    change_percent: number;
  };
}

/** One side's figures for a row, over its repeats. */
export interface ComparedFigures {
  /** Time per call. */
  time_ns: number;
  /** Time per item. */
  ns_per_item: number;
  /** Whether every repeat passed a check of its output. */
  verified: boolean;
  /** Whether a repeat ended noisy. */
  noise_timeout: boolean;
  /** The number of repeats in which the GPU was throttled. Absent if none. */
  throttled_runs?: number;
  /** The most GPU memory that the row held. */
  memory_bytes?: number;
  /** The commands of one call. */
  commands?: {
    /** Submits to the queue. */
    submits: number;
    /** Dispatches, direct or indirect. */
    dispatches: number;
    /** Draws, with those in bundles. */
    draws: number;
  };

  /** The clock that timed it. */
  timer: 'timestamp' | 'wall_clock' | 'none';
}

/** A kernel of NEW beside its kernel of BASE. Under `--profile` the copies and the clears count as one each. */
export interface ComparedKernel {
  /** Its label in NEW, or else in BASE. */
  label: string;
  /** What became of its code. */
  state: 'same' | 'changed' | 'added' | 'removed';
  base?: KernelFigures;
  new?: KernelFigures;
  /** If profiled: the time that it adds to a call. Below zero is faster. */
  change_ns?: number;
  /** If profiled on both sides: the change in its time. */
  change_percent?: number;
}

/** One side's figures for a kernel. */
export interface KernelFigures {
  /** Its label on that side. */
  label: string;
  /** Its dispatches, or its render passes, in one call. */
  calls: number;
  /** If profiled: its time in one call, as the median over the repeats. */
  time_ns?: number;
}

/** From `ab`, for a row without a check: what NEW wrote beside what BASE wrote. Each list has at most 50 entries. */
export interface OutputReport {
  /** `partly_compared` means that no difference was found, but something was left out. */
  state: 'same' | 'changed' | 'partly_compared' | 'not_compared';
  /** Why there was nothing to compare. */
  reason?: string;
  /** The outputs that are equal. Each is a buffer, a member of its struct, or a texture, and goes by its label or else by its name in WGSL. */
  same: string[];
  /** The outputs that hold the same items in another order, which atomics chose. */
  reordered: string[];
  /**
   * The outputs that could not be compared.
   *
   * Items: One output.
   */
  left_out: {
    /** Its name. */
    resource: string;
    /** Why it was left out. */
    reason: string;
  }[];
  /** The outputs that differ. */
  differences: OutputDifference[];
}

/** An output that differs. One that NEW does not write, or that has another shape, has no counts. */
export interface OutputDifference {
  /** Its name. */
  resource: string;
  /** The difference in words. */
  message: string;
  /** Its items, texels or pixels. */
  items?: number;
  /** How many of those differ. */
  differing?: number;
  /** The first that differs. */
  first?: {
    /** Its place, such as `[12].velocity.x`, or `[x, y]` in a texture. */
    at: string;
    /** Its value in BASE. */
    base: string;
    /** Its value in NEW. */
    new: string;
  };

  pictures?: Pictures;
}

/** The paths of PNG files, for the first picture of a row that differs. */
export interface Pictures {
  /** What BASE drew. */
  base: string;
  /** What NEW drew. */
  new: string;
  /** The pixels that differ, in red. */
  difference: string;
}

/** A row of BASE that cannot be trusted or found in NEW. */
export interface LostRow {
  /** Its id. */
  id: string;
  /** Its state in NEW. `changed` is for an output that differs from that of BASE. */
  state: 'failed' | 'skipped' | 'missing' | 'unverified' | 'changed';
  /** The reason that NEW gives, or empty. */
  reason: string;
  outputs?: OutputReport;
}
