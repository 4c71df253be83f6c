// What the command hands to the page's script, as JSON. Times are in nanoseconds, and changes in percent.

export interface Figures {
  readonly time: number;
  /** Bytes per second, where the benchmark declares any. */
  readonly bytes?: number;
  /** Items per second. */
  readonly items: number;
  /** Items in a call. */
  readonly count: number;
  readonly ofCopy?: number;
  readonly noise: number;
  /** FLOPs per second. */
  readonly flops?: number;
  readonly ofRoofline?: number;
  /** The CPU's time in a call. */
  readonly host?: number;
  readonly firstCall?: number;
  /** In bytes. */
  readonly memory?: number;
}

/** A kernel or a pass of a call. */
export interface ProfileLine {
  readonly label: string;
  readonly ns: number;
  readonly percent: number;
  readonly calls?: number;
  readonly workgroups?: string;
  readonly compileNs?: number;
}

/** What differs in the work of a pair. The last cell of a line is the kernel's label. */
export interface KernelChanges {
  readonly summary: string;
  readonly titles: readonly string[];
  readonly lines: readonly { readonly ns: number; readonly cells: readonly string[] }[];
}

/** What the filter knows of a line of any view. */
export interface Named {
  readonly id: string;
  readonly algo: string;
  readonly name: string;
  readonly axes: readonly (readonly [key: string, value: string])[];
  /** `noisy`, `unverified`, `skipped`, `failed` and the like. */
  readonly marks: readonly string[];
  readonly size?: number;
  readonly reason?: string;
}

export interface PageRow extends Named {
  /** Its place in `runs`. */
  readonly run: number;
  readonly figures?: Figures;
  readonly counters?: readonly { readonly name: string; readonly value: number; readonly unit: string }[];
  readonly passes?: readonly ProfileLine[];
  readonly kernels?: readonly ProfileLine[];
  /** Those of one call, in words. */
  readonly commands?: string;
}

export interface PageRun {
  readonly label: string;
  readonly adapter: string;
  /** The copy ceiling in bytes per second, or 0. */
  readonly ceiling: number;
  readonly flopsCeiling: number;
  readonly facts: readonly (readonly [string, string])[];
  readonly settings: readonly (readonly [string, string])[];
  readonly caveats: readonly string[];
}

export interface PagePair extends Named {
  readonly verdict: 'slower' | 'faster' | 'same' | 'unsure' | 'lost' | 'added' | 'not measured';
  readonly baseId?: string;
  readonly change?: number;
  readonly interval?: readonly [low: number, high: number];
  readonly base?: { readonly time: number; readonly perItem: number };
  readonly next?: PagePair['base'];
  readonly kernels?: KernelChanges;
}

export interface PagePictures {
  readonly id: string;
  readonly message: string;
  /** Of BASE, of NEW and of their difference, in base64. */
  readonly pngs: readonly string[];
}

export interface PageComparison {
  readonly base: string;
  readonly next: string;
  /** The places of its sides in `runs`, in a report. */
  readonly files?: readonly [base: number, next: number];
  /** Absent in a report, which has no exit code to give. */
  readonly passed?: boolean;
  readonly mean: number;
  readonly threshold: number;
  readonly about: string;
  readonly notes: readonly string[];
  readonly pairs: readonly PagePair[];
  readonly pictures?: readonly PagePictures[];
}

/** A change in a row's time, which has figures, or in its status. */
export interface PageStep {
  /** Places in `commits`: the last of the old level or status, and the first of the new. */
  readonly from?: number;
  readonly to: number;
  readonly verdict: 'slower' | 'faster' | 'failed' | 'skipped' | 'recovered';
  readonly marks: readonly string[];
  readonly before?: number;
  readonly after?: number;
  readonly change?: number;
  readonly reason?: string;
}

/** The commits at which a row failed, or was skipped, for one reason. */
export interface PageGap {
  readonly status: 'failed' | 'skipped';
  readonly reason: string;
  readonly commits: readonly number[];
}

/** A row on one card and runtime. `commits` and `times` run in step. */
export interface PageSeries extends Named {
  readonly line: number;
  readonly commits: readonly number[];
  readonly times: readonly number[];
  readonly doubtful: readonly number[];
  readonly gaps: readonly PageGap[];
  readonly steps: readonly PageStep[];
}

export interface PageHistory {
  /** Its sentences. */
  readonly outcome: readonly string[];
  readonly about: string;
  readonly commits: readonly { label: string; hash?: string; date: string; subject?: string; runs: number }[];
  readonly lines: readonly { label: string; adapter: string; runtime: string; runs: number }[];
  readonly series: readonly PageSeries[];
  /** A sentence for each file that is not in it. */
  readonly leftOut: readonly string[];
}

export interface PageData {
  readonly title: string;
  readonly adapters: readonly string[];
  readonly caveats: readonly string[];
  readonly runs: readonly PageRun[];
  readonly rows: readonly PageRow[];
  readonly mismatches: readonly string[];
  readonly comparisons: readonly PageComparison[];
  readonly history?: PageHistory;
}
