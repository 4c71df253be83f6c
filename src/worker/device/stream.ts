import { roundUp } from '../../../primitives/src/support/round-up.js';
import { show } from '../../../primitives/src/support/show.js';
import { withArity } from '../../api/arguments.js';
import type { Kernel, Stream, Workgroups } from '../../api/stream.js';
import { COMMANDS, PASS_STARTS } from '../guards/tap.js';
import { withoutComments } from '../../wgsl/comments.js';
import { groupsOf } from './bindings.js';
import fillWords from './fill-words.wgsl';
import { bindingsOf, foldedGrid, kernelOf } from './kernels.js';

const SMALL_UPLOAD_BYTES = 2 ** 20;
const PARAMETERS = {
  write: ['buffer', 'data', 'offset'],
  fill: ['buffer', 'word'],
  dispatch: ['kernel', 'bindings', 'workgroups'],
};

/** Mapping costs a driver an allocation of its own, so little data goes through `write`, if that is given. */
export function bufferWith(
  device: GPUDevice,
  data: ArrayBufferView,
  usage: number,
  write?: GPUQueue['writeBuffer'],
): GPUBuffer {
  if (!ArrayBuffer.isView(data)) throw new TypeError('Give the data as a typed array, such as Uint32Array.of(1, 2).');
  const size = roundUp(data.byteLength, 4);
  const mappedAtCreation = !write || size > SMALL_UPLOAD_BYTES;
  const buffer = device.createBuffer({ size, usage, mappedAtCreation });
  const bytes = mappedAtCreation ? new Uint8Array(buffer.getMappedRange()) : new Uint8Array(size);
  bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  if (mappedAtCreation) buffer.unmap();
  else write(buffer, 0, bytes);
  return buffer;
}

/** What goes before and after each submit of a captured call. */
export interface Enclosure {
  open(): GPUCommandBuffer;
  close(): GPUCommandBuffer;
}

export class CommandStream implements Stream {
  enclosure: Enclosure | undefined;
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
    this.forRows = withArity<Stream>('stream', PARAMETERS, {
      get encoder() {
        return used().encoder;
      },
      write: (...args) => used().write(...args),
      fill: (...args) => used().fill(...args),
      dispatch: (...args) => used().dispatch(...args),
    });
  }

  isCurrent(encoder: object | undefined): boolean {
    return encoder !== undefined && encoder === this.#encoder;
  }

  get encoder(): GPUCommandEncoder {
    return (this.#encoder ??= this.device.createCommandEncoder());
  }

  write(buffer: GPUBuffer, data: ArrayBufferView, offset = 0): void {
    if (!Number.isInteger(offset))
      throw new TypeError(`stream.write() takes its offset in bytes, not ${show(offset)}.`);
    const staging = bufferWith(this.device, data, GPUBufferUsage.COPY_SRC);
    this.encoder.copyBufferToBuffer(staging, 0, buffer, offset, data.byteLength);
    staging.destroy();
  }

  fill(buffer: GPUBuffer, word: number): void {
    if (!Number.isInteger(word) || word < -(2 ** 31) || word >= 2 ** 32) {
      throw new TypeError(`stream.fill() takes a 32-bit integer, not ${show(word)}. For a float, give its bits.`);
    }
    const value = bufferWith(this.device, Uint32Array.of(word), GPUBufferUsage.UNIFORM);
    for (const piece of bindingsOf(this.device, buffer, buffer.size - (buffer.size % 4))) {
      this.dispatch(kernelOf(this.device, fillWords), [piece, value], Math.ceil(piece.size / 4 / 256));
    }
    value.destroy();
  }

  dispatch(kernel: Kernel, bindings: Parameters<Stream['dispatch']>[1], workgroups: Workgroups): void {
    const [x, y, z] = typeof workgroups === 'number' ? gridFor(kernel, workgroups) : checkedGrid(workgroups);
    const groups = groupsOf(this.device, bindings);
    const pass = this.encoder.beginComputePass();
    pass.setPipeline(kernel.pipeline);
    for (const [index, entries] of groups.entries()) {
      if (entries.length === 0) continue;
      pass.setBindGroup(
        index,
        this.device.createBindGroup({ layout: kernel.pipeline.getBindGroupLayout(index), entries }),
      );
    }
    pass.dispatchWorkgroups(x, y, z);
    pass.end();
  }

  /** Puts an action off until what is recorded so far has been submitted. */
  afterSubmit(action: () => void): void {
    if (this.#encoder) this.#afterSubmit.push(action);
    else action();
  }

  /** Submits the stream, and `others` after it. Code that still holds the encoder then records into the next one. */
  submit(others: readonly GPUCommandBuffer[] = []): void {
    const [finished, { enclosure }] = [this.#encoder, this];
    const commands = finished ? [finished.finish(), ...others] : others;
    if (commands.length === 0) return;
    this.#submit(enclosure ? [enclosure.open(), ...commands, enclosure.close()] : commands);
    this.discard();
    if (!finished) return;
    for (const name of [...PASS_STARTS, ...COMMANDS]) {
      const value = (...args: unknown[]): unknown => Reflect.apply(this.forRows.encoder[name], this.encoder, args);
      Object.defineProperty(finished, name, { value });
    }
  }

  /** Encloses work that only the queue itself can do. The host's part of it then falls inside too. */
  enclose(work: () => void): void {
    this.submit();
    if (this.enclosure) this.#submit([this.enclosure.open()]);
    work();
    if (this.enclosure) this.#submit([this.enclosure.close()]);
  }

  discard(): void {
    this.#encoder = undefined;
    for (const action of this.#afterSubmit.splice(0)) action();
  }
}

type Grid = Exclude<Workgroups, number>;

/** WebGPU would round a fraction down, and leave the last items out. */
function requireWhole(workgroups: number | undefined): void {
  if (workgroups === undefined || Number.isInteger(workgroups)) return;
  throw new Error(`dispatch was given ${show(workgroups)} workgroups. Use Math.ceil.`);
}

function checkedGrid(grid: Grid): Grid {
  if (!(grid?.length <= 3)) throw new TypeError('dispatch takes its workgroups as a count, or as [x, y, z].');
  grid.forEach(requireWhole);
  return grid;
}

/** A kernel that strides by `num_workgroups.x` alone would do all its work again in each row. */
function readsRows(code: string): boolean {
  const bare = withoutComments(code);
  return bare.includes('num_workgroups') && /\.\s*[xzrb]*[yg][xyzrgb]*\b|\[\s*1[ui]?\s*]|\bdot\b/.test(bare);
}

function gridFor({ code }: Kernel, workgroups: number): Grid {
  requireWhole(workgroups);
  const grid = foldedGrid(workgroups);
  if (grid[1] > 1 && !readsRows(code)) {
    throw new Error(
      `${workgroups} workgroups do not fit in one dimension, so dispatch folds them into rows. ` +
        'Let the kernel find its workgroup as workgroup_id.y * num_workgroups.x + workgroup_id.x.',
    );
  }
  return grid;
}
