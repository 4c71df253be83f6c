export interface KernelOptions {
  /** Needed only if the source has several entry points. */
  readonly entryPoint?: string;
  /** Values for the source's `override` declarations. */
  readonly constants?: Readonly<Record<string, number | boolean>>;
}

export interface Kernel {
  readonly code: string;
  readonly pipeline: GPUComputePipeline;
}

export type Workgroups = number | readonly [x: number, y: number, z?: number];

/** `null` leaves a hole. */
export type Binding = GPUBuffer | GPUBufferBinding | GPUTexture | GPUTextureView | GPUSampler | null | undefined;

export interface TypedArrayConstructor<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer): T;
}

/** The ordered place where work is recorded. */
export interface Stream {
  /** Take it anew in each callback and after each `await`: a submit finishes it. */
  readonly encoder: GPUCommandEncoder;
  /** Uploads data, in order with the other work. The offset and the size are multiples of 4 bytes. */
  write(buffer: GPUBuffer, data: ArrayBufferView, offset?: number): void;
  /** Sets every 32-bit word of a storage buffer: `stream.fill(output, 0xdeadbeef)` poisons an output. */
  fill(buffer: GPUBuffer, word: number): void;
  /**
   * Runs a kernel, with the resources at bindings 0, 1, … of group 0, or with a list for each group. A count above
   * 65,535 is folded into rows, so the kernel finds its workgroup at `workgroup_id.y * num_workgroups.x + workgroup_id.x`
   * and ignores those past the end.
   */
  dispatch(
    kernel: Kernel,
    bindings: readonly Binding[] | readonly (readonly Binding[])[],
    workgroups: Workgroups,
  ): void;
}
