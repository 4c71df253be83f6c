/** The waits for a GPU that have begun in this realm. */
export class Waits {
  begun = 0;
  /** Those that have not ended. */
  open = 0;
  #closedMs = 0;
  #since = 0;

  /** For how long in all there has been an open one. */
  get totalMs(): number {
    return this.#closedMs + (this.open > 0 ? performance.now() - this.#since : 0);
  }

  add(done: Promise<unknown>): void {
    const ended = (): void => void (--this.open === 0 && (this.#closedMs += performance.now() - this.#since));
    this.begun++;
    if (this.open++ === 0) this.#since = performance.now();
    done.then(ended, ended);
  }
}
