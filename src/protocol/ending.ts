import type { Planned } from '../plan/plan.js';
import type { Outcome, Row } from '../results/model.js';

/** The part of a row that measuring gives. */
export type Figures = Omit<Row, 'index' | 'name' | 'meta' | 'id' | 'plugin' | 'percent_of_copy'>;

/**
 * `check`: wrong output. `webgpu`: rejected work, a shader that does not compile, or a lost device. `misuse`: of
 * `State`. `error`: the benchmark threw. `crash` and `timeout` are seen by the supervisor.
 */
export type FailureCause = 'check' | 'webgpu' | 'misuse' | 'error' | 'crash' | 'timeout';

/** The WGSL of a kernel. A render pass may have several modules. */
export interface KernelSource {
  readonly label: string;
  readonly shader: string;
  readonly modules: readonly {
    readonly code: string;
    readonly stages: readonly { kind: string; entryPoint?: string; constants: Readonly<Record<string, number>> }[];
  }[];
}

/** What the compiler says of a shader that it refuses. Lines and columns count from 1. */
export interface ShaderMistakes {
  readonly code: string;
  readonly messages: readonly { type: string; message: string; line: number; column: number; length: number }[];
}

/** How a row's life ended. */
export type Ending = (
  | {
      readonly status: 'measured';
      readonly figures: Figures;
      /** Whether a check has a reset. Without one, a call that does nothing may pass. */
      readonly resets: boolean;
      /** Under `--profile`. */
      readonly sources?: readonly KernelSource[];
    }
  | { readonly status: 'skipped'; readonly reason: string }
  | {
      readonly status: 'failed';
      readonly reason: string;
      readonly cause: FailureCause;
      readonly shader?: ShaderMistakes;
    }
) & {
  /** What its author should be warned of. Each goes on from "The plugin NAME". */
  readonly doubts?: readonly string[];
  /** Something may be broken or still running on the device, so the next row should not share it. */
  readonly needsFreshWorker?: boolean;
};

export type Unmeasured = Exclude<Ending, { status: 'measured' }>;

/**
 * The code of an earlier row threw after that row had ended. It comes in place of the answer to a request, which must
 * then be made again.
 */
export interface LateFailure {
  readonly status: 'late';
  readonly id: string;
  readonly ending: Ending & { readonly status: 'failed' };
}

/** Asks until the answer is to the request itself. Each late failure before it goes to `take`. */
export async function ownAnswer<T extends object>(
  ask: () => Promise<T | LateFailure>,
  take: (failure: LateFailure) => unknown,
): Promise<T> {
  for (;;) {
    const answer = await ask();
    if (!('status' in answer) || answer.status !== 'late') return answer as T;
    await take(answer as LateFailure);
  }
}

/** The ending as a result holds it, with the keys in upstream's order. */
export function outcomeOf(specialization: Planned, ending: Ending, ceiling: number, flopsCeiling?: number): Outcome {
  const { index, id, name, meta, plugin } = specialization;
  if (ending.status !== 'measured') return { kind: ending.status, id, name, meta, reason: ending.reason };
  const { bytes_per_second, items_per_second, bytes_per_item, items, noise_timeout, noise_percent, ...rest } =
    ending.figures;
  const { elapsed_secs, gpu_temp_celsius, calls, batches, time_ns, samples_ns, ...added } = rest;
  const ofCopy = ceiling > 0 ? (100 * bytes_per_second) / ceiling : 0;
  return {
    kind: 'row',
    index,
    name,
    bytes_per_second,
    items_per_second,
    bytes_per_item,
    items,
    noise_timeout,
    noise_percent,
    meta,
    elapsed_secs,
    ...(gpu_temp_celsius && { gpu_temp_celsius }),
    calls,
    ...(batches && { batches }),
    id,
    plugin,
    ...added,
    percent_of_copy: rounded(ofCopy),
    ...(flopsCeiling && {
      flops_ceiling: flopsCeiling,
      // The roofline is the lower of the two ceilings at the row's FLOPs a byte.
      percent_of_roofline: rounded(Math.max(ofCopy, (100 * (added.flops_per_second ?? 0)) / flopsCeiling)),
    }),
    time_ns,
    samples_ns,
  };
}

/** Seven digits are finer than any timer, and keep files short. */
export function rounded(value: number): number {
  return Number(value.toPrecision(7));
}

/** Upstream's row of zeros. */
export function dryEnding({ size, stream }: Pick<Figures, 'size' | 'stream'>): Ending {
  const figures: Figures = {
    bytes_per_second: 0,
    items_per_second: 0,
    bytes_per_item: 0,
    items: 0,
    noise_timeout: false,
    noise_percent: 0,
    elapsed_secs: { host: 0, gpu: 0 },
    calls: { kernel_calls_per_batch: 0, ms_per_batch: 0, batches: 0, kernel_calls: 0 },
    size,
    stream,
    timer: 'none',
    verified: false,
    bytes_read: 0,
    bytes_written: 0,
    time_ns: { median: 0, mean: 0, min: 0, max: 0 },
    samples_ns: [],
  };
  return { status: 'measured', figures, resets: false };
}
