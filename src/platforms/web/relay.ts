import { sleep } from '../../base/sleep.js';
import type { Display } from '../../protocol/display.js';
import {
  type Calls,
  type Order,
  POLL_MS,
  type Report,
  RETRY_MS,
  type WorkerInput,
  type WorkerOutput,
} from '../../protocol/link.js';

export interface RelayEvents {
  show(display: Display): void;
  /** Whether the command can be reached. */
  reach(isReachable: boolean): void;
}

/** The server has said no, in words for the visitor. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const MAX_REPORTS = 500;

/** The visitor's end of the link. It keeps a worker as the command orders, and carries messages between the two. */
export class Relay {
  readonly #load = crypto.randomUUID();
  readonly #outbox: Report[] = [];
  #sent = 0;
  #worker: { readonly thread: Worker; readonly number: number } | undefined;
  #hidings = 0;
  #isHidden = false;
  #isAskedIfVisible = false;

  constructor(
    private readonly site: URL,
    private readonly events: RelayEvents,
  ) {}

  /** Resolves when the job has ended. */
  async run(visitor: string, isHidden = false): Promise<void> {
    try {
      await this.#call('join', { visitor, load: this.#load });
      if (isHidden) this.setHidden(true);
      for (let seen = 0; ;) {
        const orders = (await this.#call('poll', { load: this.#load, seen })) as Order[];
        seen += orders.length;
        for (const order of orders) this.#obey(order);
        if (orders.some(({ type }) => type === 'end'))
          return void this.#post('poll', { load: this.#load, seen }).catch(() => {});
      }
    } finally {
      this.#obey({ type: 'stop' });
    }
  }

  setHidden(isHidden: boolean): void {
    this.#isHidden = isHidden;
    if (isHidden) this.#hidings++;
    this.#report({ type: 'visibility', isHidden });
    this.#answerIfVisible();
  }

  #obey(order: Order): void {
    if (order.type === 'show') return this.events.show(order.display);
    if (order.type !== 'start' && order.type !== 'stop' && order.type !== 'end')
      return this.#worker?.thread.postMessage(order);
    this.#worker?.thread.terminate();
    this.#isAskedIfVisible = false;
    this.#worker = order.type === 'start' ? { thread: this.#start(order.worker), number: order.worker } : undefined;
  }

  /** Rows run in a thread of their own, which can be ended even while it spins. */
  #start(worker: number): Worker {
    const thread = new Worker(new URL('worker.js', this.site), { type: 'module' });
    thread.onmessage = ({ data }: MessageEvent<WorkerOutput | { type: 'visible?' }>) => {
      if (data.type !== 'visible?') return this.#report({ ...data, worker });
      this.#isAskedIfVisible = true;
      this.#answerIfVisible();
    };
    thread.onerror = (event) => {
      event.preventDefault();
      this.#report({ type: 'fault', worker, reason: event.message || 'The worker did not load.' });
    };
    return thread;
  }

  #answerIfVisible(): void {
    if (this.#isHidden || !this.#isAskedIfVisible) return;
    this.#isAskedIfVisible = false;
    this.#worker?.thread.postMessage({ type: 'visible', hidings: this.#hidings } satisfies WorkerInput);
  }

  #report(report: Report): void {
    if (this.#outbox.push(report) === 1) void this.#flush();
  }

  async #flush(): Promise<void> {
    while (this.#outbox.length > 0) {
      const reports = this.#outbox.slice(0, MAX_REPORTS);
      const refusal = await this.#call('tell', { load: this.#load, sent: this.#sent, reports }).catch(
        (error: Refused) => error,
      );
      if (refusal instanceof Refused && refusal.status === 413 && this.#worker) {
        this.#outbox.push({
          type: 'fault',
          worker: this.#worker.number,
          reason: `${refusal.message} Leave out --output-batches.`,
        });
      }
      this.#sent += this.#outbox.splice(0, reports.length).length;
    }
  }

  /** Tries until the server answers. */
  async #call<Name extends keyof Calls>(name: Name, body: Calls[Name]): Promise<unknown> {
    for (; ; await sleep(RETRY_MS)) {
      try {
        const answer = await this.#post(name, body);
        this.events.reach(true);
        return answer;
      } catch (error) {
        if (error instanceof Refused) throw error;
        this.events.reach(false);
      }
    }
  }

  async #post<Name extends keyof Calls>(name: Name, body: Calls[Name]): Promise<unknown> {
    // A network that has gone may never say so.
    const signal = AbortSignal.timeout(POLL_MS * (name === 'tell' ? 12 : 4));
    const response = await fetch(new URL(name, this.site), { method: 'POST', body: JSON.stringify(body), signal });
    if (response.status >= 400 && response.status < 500) throw new Refused(await response.text(), response.status);
    return response.json();
  }
}
