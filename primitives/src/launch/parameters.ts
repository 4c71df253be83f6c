import { roundUp } from '../support/round-up.js';
import { allocateScratch, allocationError } from '../vectors/allocation.js';
import { Usage } from '../vectors/buffers.js';
import type { Resource } from './arguments.js';

/** No device needs a uniform's offset to be a multiple of more. */
const SLOT_BYTES = 256;

export interface ParameterSlot {
  readonly resource: Resource;
  readonly dynamicOffset: number;
}

/**
 * Holds the parameters of dispatches that cannot have them as immediates. Nothing tells when recorded work has been
 * submitted, so a slot is written once and never changed: equal parameters share it, and a full page is left to the
 * garbage collector.
 */
export class ParameterPages {
  #page: GPUBuffer | undefined;
  #used = 0;
  readonly #slots = new Map<string, ParameterSlot>();

  constructor(
    private readonly device: GPUDevice,
    private readonly slotsInPage: number,
  ) {}

  slotFor(values: readonly number[]): ParameterSlot {
    if (this.#page && allocationError(this.#page)) {
      this.#page = undefined;
      this.#slots.clear();
    }
    const key = values.join();
    const known = this.#slots.get(key);
    if (known) return known;

    const { device } = this;
    const size = roundUp(4 * values.length, SLOT_BYTES);
    if (!this.#page || this.#used + size > this.#page.size) {
      const usage = Usage.uniform | Usage.copyTarget;
      this.#page = allocateScratch(device, {
        label: 'parameters',
        size: Math.max(size, this.slotsInPage * SLOT_BYTES),
        usage,
      });
      this.#used = 0;
      this.#slots.clear();
    }
    const slot = { resource: { buffer: this.#page, offset: 0, size }, dynamicOffset: this.#used };
    // Passing parameters is part of recording, as setting immediates is. Whoever wraps this queue's writeBuffer to
    // catch work that goes round the encoder must not take it for such work.
    const { writeBuffer } = Object.getPrototypeOf(device.queue) as GPUQueue;
    writeBuffer.call(device.queue, this.#page, this.#used, new Uint32Array(values));
    this.#used += size;
    this.#slots.set(key, slot);
    return slot;
  }

  destroy(): void {
    this.#page?.destroy();
  }
}
