import type { SeenVector } from '../../../primitives/src/support/memory-watch.js';
import type { BufferPool } from '../device/buffer-pool.js';
import type { Resource } from '../device/memory-ledger.js';
import { DeviceError, Misuse, Skip } from './errors.js';

/** The books on a row that is set up for its output to be read, and not to be timed. */
export interface Inspection {
  /** What the benchmark gave to `state.output`. */
  readonly named: Set<GPUBuffer | GPUTexture>;
  /** What its calls have destroyed, which stays until the row ends. */
  readonly destroyed: Set<Resource>;
  /** The library's vectors that it has made. */
  readonly vectors: SeenVector[];
  /** Whether its modules never run again, so that `state.keep` need keep nothing. */
  readonly isLastUse: boolean;
}

/** What one live row owns on a device that it may share: its resources, and the errors that it met. */
export class RowScope {
  readonly resources = new Set<Resource>();
  readonly #errors = new Set<Error>();

  constructor(
    readonly memoryLimit: number,
    /** Where its large buffers may come from, and go to. */
    readonly pool?: BufferPool,
    readonly inspection?: Inspection,
  ) {}

  /**
   * It stands even if the benchmark catches it. The first error counts, unless it is one of the vague ones that
   * rejected work causes and the device explains.
   */
  get failure(): Error | undefined {
    const [first] = this.#errors;
    if (!first || first instanceof Skip || first instanceof Misuse) return first;
    return [...this.#errors].find((error) => error instanceof DeviceError) ?? first;
  }

  /** Whether something may be broken or still running. */
  get hasLeftDamage(): boolean {
    return [...this.#errors].some((error) => error instanceof DeviceError || error instanceof Misuse);
  }

  note(thrown: unknown): void {
    this.#errors.add(thrown instanceof Error ? thrown : new Error(String(thrown)));
  }

  end(error: Error): never {
    this.note(error);
    throw error;
  }

  throwIfEnded(): void {
    if (this.#errors.size > 0) throw this.failure;
  }
}
