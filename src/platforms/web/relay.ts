import { sleep } from '../../base/sleep.js';
import type { Display } from '../../protocol/display.js';
import { type Calls, LAST_TRY, type Order, type Report, type ToRelay, type WorkerInput } from '../../protocol/link.js';
import { type Link, Refused } from './link.js';

const MAX_REPORTS = 500;
/** A script that fails to load so often, though the command can be reached in between, is not the network's fault. */
const MAX_LOADS = 8;
const RELOAD_PAUSE_MS = 1000;

/** The visitor's end of the link. It keeps a worker as the command orders, and carries messages between the two. */
export class Relay {
  readonly #load = crypto.randomUUID();
  readonly #outbox: Report[] = [];
  #sent = 0;
  #worker: { readonly thread: Worker; readonly number: number } | undefined;
  #failedLoads = 0;
  #hidings = 0;
  #isHidden = false;
  #isAskedIfVisible = false;

  constructor(
    private readonly link: Link,
    private readonly show: (display: Display) => void = () => {},
  ) {}

  /** Resolves when the job has ended. */
  async run(who: Omit<Calls['join'], 'load'>, isHidden = (): boolean => false): Promise<void> {
    const [{ link }, load] = [this, this.#load];
    try {
      await link.call('join', { ...who, load });
      if (isHidden()) this.setHidden(true);
      for (let seen = 0; ;) {
        const orders = (await link.call('poll', { load, seen })) as Order[];
        seen += orders.length;
        for (const order of orders) this.#obey(order);
        if (orders.some(({ type }) => type === 'end')) return void link.call('poll', { load, seen }).catch(() => {});
      }
    } finally {
      link.close();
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
    if (order.type === 'show') return this.show(order.display);
    if (order.type === 'request' && !['survey', 'adopt', 'plan'].includes(order.request.method)) this.#failedLoads = 0;
    if (order.type !== 'start' && order.type !== 'stop' && order.type !== 'end')
      return this.#worker?.thread.postMessage(order);
    this.#worker?.thread.terminate();
    this.#isAskedIfVisible = false;
    this.#worker = order.type === 'start' ? { thread: this.#start(order.worker), number: order.worker } : undefined;
  }

  /** Rows run in a thread of their own, which can be ended even while it spins. */
  #start(worker: number): Worker {
    const isLastTry = this.#failedLoads + 1 >= MAX_LOADS;
    const thread = new Worker(new URL('worker.js', this.link.site), {
      type: 'module',
      name: isLastTry ? LAST_TRY : '',
    });
    const askForAnother = async (): Promise<void> => {
      this.#failedLoads++;
      await sleep(RELOAD_PAUSE_MS);
      this.#report({ type: 'unloaded', worker });
    };
    thread.onmessage = ({ data }: MessageEvent<ToRelay>) => {
      if (data.type === 'unloaded') return void askForAnother();
      if (data.type !== 'visible?') return this.#report({ ...data, worker });
      this.#isAskedIfVisible = true;
      this.#answerIfVisible();
    };
    // Once it has loaded, it reports its errors itself.
    thread.onerror = (event) => {
      event.preventDefault();
      if (isLastTry) this.#report({ type: 'fault', worker, reason: event.message || 'The worker did not load.' });
      else void askForAnother();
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
      const refusal = await this.link
        .call('tell', { load: this.#load, sent: this.#sent, reports })
        .catch((error: unknown) => error);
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
}
