import type { Params } from './params.js';
import type { Kernel, KernelOptions, Stream, TypedArrayConstructor } from './stream.js';

/** Records work into the stream. Only in the modes `captured` and `sync` may it submit work itself, or return a promise. */
export type StreamCallback = (stream: Stream) => unknown;

export interface RunOptions {
  /** Times each call by the wall clock, whatever `--stream` says: for code that submits its own work. */
  readonly sync?: boolean;
  /** Times all that each call submits, on the GPU, whatever `--stream` says: for a library as it comes. */
  readonly captured?: boolean;
}

export interface CounterOptions {
  readonly unit?: string;
  /** Divides the value by the call's seconds. */
  readonly rate?: boolean;
}

export interface TestOptions {
  /** Poisons the output and restores the input, so that a call that does nothing fails the check. */
  readonly reset?: StreamCallback;
}

/** What a benchmark is given to set up, check and time one specialization. */
export interface State {
  /** The input size that was asked for. The benchmark chooses its unit, which is usually bytes. */
  readonly size: number;
  /** Whether the user gave `--size`. */
  readonly sizeIsExplicit: boolean;
  readonly seed: number;
  /** The tuning parameters by label. Empty unless the kernel is being tuned or runs with `--tuned`. */
  readonly params: Params;
  /** Has all of the adapter's features and limits, unless flags say otherwise. What a row makes on it is destroyed when the row ends. */
  readonly device: GPUDevice;
  readonly stream: Stream;

  /** The number of items that one call handles. Zero skips the row. Without it, the call is the one item. */
  setItems(count: number): void;
  addReads(type: { readonly size: number }, count: number): void;
  addWrites(type: { readonly size: number }, count: number): void;
  /** The floating-point operations of one call. A multiply-add is two. */
  addFlops(count: number): void;
  /** Sets a figure of the benchmark's own, for one call. */
  counter(name: string, value: number, options?: CounterOptions): void;

  /**
   * Adds an output check, which fails by throwing. All resets, one call, all checks, each in the order in which they
   * were added: before measuring and again after. A function in place of the options is the reset.
   */
  test(check: () => unknown, options?: TestOptions | StreamCallback): void;
  /**
   * Names an output of a row without a check. `ab` and `tune` then compare only what is named, and not all that the call
   * writes. A call may name what it has just made.
   */
  output<T extends GPUBuffer | GPUTexture>(resource: T): T;
  /** Adds work that comes before every call and is not timed. */
  runBeforeEveryIteration(callback: StreamCallback): void;
  /** Measures the call. Call it once, last, and await it. */
  run(call: StreamCallback, options?: RunOptions): Promise<void>;

  skip(reason: string): never;
  /** Skips the row if the adapter lacks the feature. */
  require(feature: GPUFeatureName): void;
  /** Skips the row if this many more bytes would pass `--max-memory`. */
  requireMemory(bytes: number): void;
  /** Lets a resource outlive the row. */
  keep<T extends GPUBuffer | GPUTexture | GPUQuerySet>(resource: T): T;

  /** A buffer of so many zero bytes, or holding the data. It can be bound as storage or uniform, copied and read. */
  buffer(contents: number | ArrayBufferView): GPUBuffer;
  /** Compiles a WGSL compute shader for `stream.dispatch`. The same source is compiled only once. */
  kernel(code: string, options?: KernelOptions): Kernel;
  /** Waits for the stream, and copies a buffer or a texture, or its first `length` elements, to the host. */
  read<T>(source: GPUBuffer | GPUTexture, type: TypedArrayConstructor<T>, length?: number): Promise<T>;
}
