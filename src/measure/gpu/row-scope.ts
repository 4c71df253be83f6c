import { DeviceError, Misuse, Skip } from '../errors.js';
import type { Resource } from './ledger.js';
import type { Spares } from './spares.js';

/** What one live row owns on a device that it may share: its resources, and the error that ended it. */
export class RowScope {
  readonly resources = new Set<Resource>();
  /** Whether something may be broken or still running, so that a fresh worker is safer. */
  isTainted = false;
  #failure: Error | undefined;

  constructor(
    readonly memoryLimit: number,
    /** Where its large buffers may come from, and go to. */
    readonly spares?: Spares,
  ) {}

  /** It stands even if the benchmark catches it. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  /** The first error stays, unless it is one of the vague ones that rejected work causes and the device explains. */
  note(thrown: unknown): void {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const isVague = ![Skip, DeviceError, Misuse].some((kind) => this.#failure instanceof kind);
    if (!this.#failure || (isVague && error instanceof DeviceError)) this.#failure = error;
    this.isTainted ||= error instanceof DeviceError || error instanceof Misuse;
  }

  end(error: Error): never {
    this.note(error);
    throw error;
  }

  throwIfEnded(): void {
    if (this.#failure) throw this.#failure;
  }
}
