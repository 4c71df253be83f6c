import { createLogUpdate } from 'log-update';
import { canRedraw, type Colours } from './colours.js';

const PLAIN_INTERVAL_MS = 10_000;

/** Progress on stderr: redrawn in place on a terminal, and a line now and then elsewhere. Its text must be safe. */
export class StatusLine {
  readonly #live: ReturnType<typeof createLogUpdate> | undefined;
  #lastShown = 0;

  constructor(colours: Colours) {
    this.#live = canRedraw(colours) ? createLogUpdate(process.stderr) : undefined;
  }

  show(text: string): void {
    if (this.#live) return this.#live(text);
    if (performance.now() - this.#lastShown < PLAIN_INTERVAL_MS) return;
    this.#lastShown = performance.now();
    this.note(text);
  }

  /** Text that stays. */
  note(text: string): void {
    this.clear();
    process.stderr.write(`${text}\n`);
  }

  clear(): void {
    this.#live?.clear();
    this.#live?.done();
  }
}
