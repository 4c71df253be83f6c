/** Frames wait for downloads, so that they do not show a half-loaded scene, but for this long in all. */
const HOLD_SECS = 20;

const now = (): number => performance.now() / 1000;

/** Whether a page is still fetching its files. */
export class Downloads {
  #busySince: number | undefined;
  #endedAt = -Infinity;
  #receivedAt = -Infinity;
  #holdLeftSecs = HOLD_SECS;

  constructor(private readonly changed: () => void) {}

  get holdFrames(): boolean {
    return this.#busySince !== undefined && now() - this.#busySince < this.#holdLeftSecs;
  }

  get quietSecs(): number {
    return this.#busySince === undefined ? now() - this.#endedAt : 0;
  }

  set(areUnderWay: boolean): void {
    if (!areUnderWay && this.#busySince !== undefined) {
      this.#endedAt = now();
      this.#holdLeftSecs -= this.#endedAt - this.#busySince;
    }
    this.#busySince = areUnderWay ? (this.#busySince ?? now()) : undefined;
    this.changed();
  }

  received(): void {
    this.#receivedAt = now();
  }

  /** A large file has been arriving for this long, which neither polling nor a request with no answer looks like. */
  areArriving(secs: number): boolean {
    return this.#busySince !== undefined && now() - this.#busySince > secs && now() - this.#receivedAt < secs;
  }
}
