import { refuseExtra } from '../support/argument-checks.js';
import { Scratch } from './scratch.js';

const PARAMETER_SLOTS = 1024;

/** Scratch memory that calls on one device can share. It grows as needed, and carries no result between calls. */
export class Workspace {
  /** The calls that it can record again, by their first vector, with which they are forgotten. @internal */
  calls = new WeakMap<object, unknown>();
  #scratch: Scratch | undefined;

  constructor(...extra: []) {
    refuseExtra('new Workspace()', extra);
  }

  /** @internal */
  on(device: GPUDevice): Scratch {
    this.#scratch ??= new Scratch(device, PARAMETER_SLOTS);
    if (this.#scratch.device === device) return this.#scratch;
    throw new TypeError('This workspace belongs to another device. Make one for each device.');
  }

  /** Frees the memory. Submit all work that uses it first. */
  destroy(): void {
    this.#scratch?.destroy();
    this.#scratch = undefined;
    this.calls = new WeakMap();
  }
}
