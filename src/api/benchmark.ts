import type { Params } from './params.js';
import type { State, StreamCallback } from './state.js';

export type MetaValue = string | number | boolean | { readonly [key: string]: MetaValue };

/** What names a specialization. `algo` groups the rows; `lvl` and `cfg` are kept out of the id. */
export interface Meta {
  readonly algo: string;
  readonly [key: string]: MetaValue;
}

/** The parameters that `primbench tune` may vary. */
export interface Tuning {
  /** Kernel source with `// %RANGE% NAME label start:end:step` lines, or the values of each label. */
  readonly ranges: string | Readonly<Record<string, readonly number[]>>;
  /** Says that the call reads `state.params` anew each time, so that all variants can share one set-up of the row. */
  readonly sharesSetUp?: boolean;
  /** Good parameters, one for every label. The search climbs from them before it looks elsewhere. */
  readonly start?: Params;
  /** Rules a combination out. `limits` is absent where the space is counted without a GPU. */
  allow?(params: Params, limits?: GPUSupportedLimits): boolean;
}

export interface Benchmark {
  meta(): Meta;
  run(state: State): Promise<void>;
  /**
   * Compiles in the background what the call needs under `state.params`, and records nothing. A benchmark that has
   * it may be set up while earlier ones are still being measured.
   */
  compileAhead?(state: State, call: StreamCallback): Promise<unknown>;
  readonly tuning?: Tuning;
}
