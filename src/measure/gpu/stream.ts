import { roundUp } from '../../base/round-up.js';
import { Skip } from '../errors.js';
import fillWords from './fill-words.wgsl';
import { bindGroup, bindingsOf, foldedGrid, kernelOf } from './kernels.js';
import { COMMANDS, PASS_STARTS } from './tap.js';
import type { Kernel, Stream, Workgroups } from '../../api/stream.js';

export function bufferWith(device: GPUDevice, data: ArrayBufferView, usage: number): GPUBuffer {
  if (!ArrayBuffer.isView(data)) throw new TypeError('Give the data as a typed array, such as Uint32Array.of(1, 2).');
  const buffer = device.createBuffer({ size: roundUp(data.byteLength, 4), usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  buffer.unmap();
  return buffer;
}

export class CommandStream implements Stream {
  #encoder: GPUCommandEncoder | undefined;
  #afterSubmit: (() => void)[] = [];
  readonly #submit: GPUQueue['submit'];
  /** The same stream, as rows are given it. Each use is reported. */
  readonly forRows: Stream;

  /** Make it before the queue is patched. */
  constructor(
    private readonly device: GPUDevice,
    onUse: () => void,
  ) {
    this.#submit = device.queue.submit.bind(device.queue);
    const used = (): this => (onUse(), this);
    this.forRows = {
      get encoder() {
        return used().encoder;
      },
      write: (...args) => used().write(...args),
      fill: (...args) => used().fill(...args),
      dispatch: (...args) => used().dispatch(...args),
    };
  }

  isCurrent(encoder: object | undefined): boolean {
    return encoder !== undefined && encoder === this.#encoder;
  }

  get encoder(): GPUCommandEncoder {
    return (this.#encoder ??= this.device.createCommandEncoder());
  }

  write(buffer: GPUBuffer, data: ArrayBufferView, offset = 0): void {
    const staging = bufferWith(this.device, data, GPUBufferUsage.COPY_SRC);
    this.encoder.copyBufferToBuffer(staging, 0, buffer, offset, data.byteLength);
    staging.destroy();
  }

  fill(buffer: GPUBuffer, word: number): void {
    const value = bufferWith(this.device, Uint32Array.of(word), GPUBufferUsage.UNIFORM);
    for (const piece of bindingsOf(this.device, buffer, buffer.size - (buffer.size % 4))) {
      this.dispatch(kernelOf(this.device, fillWords), [piece, value], Math.ceil(piece.size / 4 / 256));
    }
    value.destroy();
  }

  dispatch(kernel: Kernel, bindings: readonly (GPUBuffer | GPUBufferBinding)[], workgroups: Workgroups): void {
    const [x, y, z] = typeof workgroups === 'number' ? gridFor(kernel, workgroups) : workgroups;
    const ranges = bindings.map((binding) => ('buffer' in binding ? binding : { buffer: binding }));
    for (const { buffer, offset = 0, size = buffer.size - offset } of ranges) {
      const limit = this.device.limits.maxStorageBufferBindingSize;
      if (size > limit) throw new Skip(`It binds ${size} bytes, and this adapter binds at most ${limit}.`);
      if (size === 0) throw new Skip('The size is below one item.');
    }
    const pass = this.encoder.beginComputePass();
    pass.setPipeline(kernel.pipeline);
    if (ranges.length > 0) pass.setBindGroup(0, bindGroup(this.device, kernel, ranges));
    pass.dispatchWorkgroups(x, y, z);
    pass.end();
  }

  /** Puts an action off until what is recorded so far has been submitted. */
  afterSubmit(action: () => void): void {
    if (this.#encoder) this.#afterSubmit.push(action);
    else action();
  }

  /** Code that still holds the encoder then records into the next one. */
  submit(): void {
    const finished = this.#encoder;
    if (!finished) return;
    this.#submit([finished.finish()]);
    this.discard();
    for (const name of [...PASS_STARTS, ...COMMANDS]) {
      const value = (...args: unknown[]): unknown => Reflect.apply(this.forRows.encoder[name], this.encoder, args);
      Object.defineProperty(finished, name, { value });
    }
  }

  discard(): void {
    this.#encoder = undefined;
    for (const action of this.#afterSubmit.splice(0)) action();
  }
}

function gridFor({ code }: Kernel, workgroups: number): Exclude<Workgroups, number> {
  if (!Number.isInteger(workgroups)) throw new Error(`dispatch was given ${workgroups} workgroups. Use Math.ceil.`);
  const grid = foldedGrid(workgroups);
  if (grid[1] > 1 && !code.includes('num_workgroups')) {
    throw new Error(
      `${workgroups} workgroups do not fit in one dimension, so dispatch folds them into rows. ` +
        'Let the kernel find its workgroup as workgroup_id.y * num_workgroups.x + workgroup_id.x.',
    );
  }
  return grid;
}
