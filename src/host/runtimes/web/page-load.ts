import { sleep } from '../../../base/sleep.js';
import { type Order, POLL_MS, type Report } from '../../../protocol/link.js';

export type Presence = 'here' | 'hidden' | 'silent' | 'closed';

/** A busy machine may hold a page up for a while, and does not break its connections. */
const GRACE_MS = { closed: 3000, silent: 10_000 };

/** One load of the visitor's page: the orders that it has yet to count, and whether it is there. */
export class PageLoad {
  #orders: Order[] = [];
  #counted = 0;
  #reports = 0;
  #isHidden = false;
  /** `closed`: it broke off a poll. `silent`: it did not follow one up. */
  #absence: 'silent' | 'closed' | undefined;
  #absenceTimer: ReturnType<typeof setTimeout> | undefined;
  #isDismissed = false;
  #wake: (() => void) | undefined;

  constructor(
    readonly key: string,
    private readonly onPresence: (state: Presence) => void,
  ) {
    this.#expect('silent');
  }

  get state(): Presence {
    return this.#absence ?? (this.#isHidden ? 'hidden' : 'here');
  }

  add(order: Order): void {
    this.#orders.push(order);
    this.#wake?.();
  }

  async poll(seen: number, gone: AbortSignal): Promise<readonly Order[]> {
    const fresh = Math.max(0, Math.min(this.#orders.length, seen - this.#counted));
    [this.#orders, this.#counted] = [this.#orders.slice(fresh), this.#counted + fresh];
    this.#wake?.();
    clearTimeout(this.#absenceTimer);
    this.#change(() => (this.#absence = undefined));

    const waiting = new AbortController();
    const wake = (this.#wake = () => waiting.abort());
    gone.addEventListener('abort', wake);
    if (this.#orders.length === 0) await sleep(POLL_MS, waiting.signal).catch(() => {});
    if (this.#wake === wake) this.#expect(gone.aborted ? 'closed' : 'silent');
    return this.#orders;
  }

  /** Leaves out the reports that came before, in a request whose answer was lost. */
  unseen(sent: number, reports: readonly Report[]): readonly Report[] {
    const fresh = reports.slice(Math.max(0, this.#reports - sent));
    this.#reports = Math.max(this.#reports, sent + reports.length);
    return fresh;
  }

  setHidden(isHidden: boolean): void {
    this.#change(() => (this.#isHidden = isHidden));
  }

  /** Waits a moment for it to count its orders. */
  async delivered(): Promise<void> {
    for (const end = performance.now() + 1000; this.#orders.length > 0 && !this.#absence && performance.now() < end;)
      await sleep(10);
  }

  dismiss(): void {
    this.#isDismissed = true;
    clearTimeout(this.#absenceTimer);
    this.#wake?.();
  }

  #expect(absence: 'silent' | 'closed'): void {
    if (this.#isDismissed) return;
    this.#absenceTimer = setTimeout(() => this.#change(() => (this.#absence = absence)), GRACE_MS[absence]);
  }

  #change(change: () => unknown): void {
    const before = this.state;
    change();
    if (this.state !== before && !this.#isDismissed) this.onPresence(this.state);
  }
}
