import type { RowScope } from '../row/row-scope.js';
import { afterTheCall, behindTheStream, onAnotherDevice, unsubmitted } from './escapes.js';
import type { Sending } from './tap.js';
import type { Trace } from './tracer.js';

/**
 * Holds one row to the rule that all GPU work of a call is in its time. While the row is sealed, work may happen
 * only in the window of a callback, and the timer must cover what a call's window saw.
 */
export class WorkGuard {
  /** `stream`: callbacks may only record into the stream. `captured`: they may submit. `sync`: to any device. */
  seal: 'stream' | 'captured' | 'sync' | undefined;
  /** Set for a row's first call, which is not timed, and may upload what the later ones only use. */
  mayUpload = false;
  /** What a call left running for longer than it was waited for. Its work is late even while the row is not sealed. */
  straggler: Trace | undefined;
  #isInWindow = false;
  #hasWorked = false;
  readonly #unsubmitted = new Set<object>();
  /** The last thing sent to each other device, until it has been waited for. */
  readonly #unawaited = new Map<GPUQueue, Sending>();

  constructor(readonly scope: RowScope) {}

  openWindow(): void {
    this.#isInWindow = true;
    this.#hasWorked = false;
    this.#unsubmitted.clear();
    this.#unawaited.clear();
  }

  /** Says whether the window saw GPU work. */
  closeWindow(): boolean {
    this.#isInWindow = false;
    return this.#hasWorked;
  }

  /** Ends the row if the window that has just closed left work undone. */
  demandAllDone(): void {
    if (this.#unawaited.size > 0) this.scope.end(onAnotherDevice());
    if (this.#unsubmitted.size > 0) this.scope.end(unsubmitted());
  }

  /** The row's code does something that belongs in a window. Late code has no caller to throw to. */
  used(what: string): void {
    if (!this.#isInWindow && (this.seal || this.straggler?.isRunning)) this.scope.note(afterTheCall(what));
  }

  /** The row's code is about to use the watched queue itself. */
  bypasses(what: string): void {
    if (this.seal === 'stream' && this.#isInWindow) this.scope.end(behindTheStream(what));
    this.used(what);
  }

  uploads(what: string): void {
    if (this.mayUpload) this.used(what);
    else this.bypasses(what);
  }

  /** The runner records into the stream too, but never in a window. */
  recordedInStream(): void {
    this.#hasWorked ||= this.#isInWindow;
  }

  recordedElsewhere(encoder: object | undefined): void {
    this.used('recorded commands');
    if (!this.#isInWindow) return;
    this.#hasWorked = true;
    if (encoder) this.#unsubmitted.add(encoder);
  }

  sent(sending: Sending, otherQueue: GPUQueue | undefined): void {
    if (otherQueue) this.used(`called queue.${sending.method}() on another device`);
    if (!this.#isInWindow) return;
    this.#hasWorked = true;
    for (const encoder of sending.encoders) this.#unsubmitted.delete(encoder);
    if (otherQueue) this.#unawaited.set(otherQueue, sending);
  }

  /** A queue runs in order, so a wait for the last thing sent to it is a wait for all. */
  waits(on: object, done: Promise<unknown>): void {
    if (this.seal === 'captured') return;
    for (const [queue, sending] of this.#unawaited) {
      if (on !== queue && !sending.copied.includes(on)) continue;
      const settle = (): unknown => this.#unawaited.get(queue) === sending && this.#unawaited.delete(queue);
      done.then(settle, () => {});
    }
  }
}
