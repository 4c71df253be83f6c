// What html.ts hands to the page.

export interface Figures {
  /** Nanoseconds per call. */
  readonly time: number;
  /** Bytes per second. */
  readonly bytes: number;
  /** Items per second. */
  readonly items: number;
  readonly ofCopy: number;
  readonly noise: number;
  /** FLOPs per second. */
  readonly flops?: number;
  readonly ofRoofline?: number;
  /** Nanoseconds of the CPU per call. */
  readonly host?: number;
}

export interface PageRow {
  /** Its place in `runs`. */
  readonly run: number;
  readonly id: string;
  readonly algo: string;
  readonly name: string;
  readonly axes: readonly (readonly [key: string, value: string])[];
  /** `noisy`, `unverified`, `skipped`, `failed` and the like. */
  readonly marks: readonly string[];
  readonly reason?: string;
  readonly figures?: Figures;
  readonly counters?: readonly { readonly name: string; readonly value: number; readonly unit: string }[];
  readonly passes?: readonly (readonly [label: string, ns: number])[];
}

export interface PageRun {
  readonly label: string;
  readonly adapter: string;
  /** The copy ceiling in bytes per second, or 0. */
  readonly ceiling: number;
  readonly facts: readonly (readonly [string, string])[];
  readonly settings: readonly (readonly [string, string])[];
  readonly caveats: readonly string[];
}

export interface PageData {
  readonly runs: readonly PageRun[];
  readonly rows: readonly PageRow[];
  readonly mismatches: readonly string[];
}
