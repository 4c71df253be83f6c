import { safeLines, safeText } from '../../../analysis/report/text.js';
import type { Display } from '../../../protocol/display.js';
import type { Calls, Order, Report } from '../../../protocol/link.js';
import type { Methods } from '../../../protocol/messages.js';
import { type WorkerEvents, type WorkerHandle, WorkerLost } from '../connection.js';
import { Door, NotSeated } from './door.js';
import { PageLoad, type Presence } from './page-load.js';
import { replyProblem } from './untrusted.js';

/** Hears of the browsers that open the link and are not the visitor. */
export interface Bystanders {
  /** One cannot measure, and says why. */
  unfit(problem: string): void;
  /** One would take the visitor's place, which it may with this pass. */
  knock(pass: string): void;
}

interface Worker {
  readonly number: number;
  readonly events: WorkerEvents;
  /** The request in flight. */
  method?: keyof Methods;
  /** How much of each file it has been sent for that request. */
  readonly sent: Map<string, number>;
}

/** The one visitor of a server, over all loads of its page, and the worker that runs there. */
export class Seat {
  readonly #door: Door;
  #load: PageLoad | undefined;
  #worker: Worker | undefined;
  #workers = 0;
  /** A page that is loaded anew is shown it all again. */
  readonly #shown: Display[] = [];
  readonly #arrival: Promise<void>;
  #arrive = (): void => {};

  constructor(
    private readonly onPresence: (state: Presence) => void,
    private readonly bystanders?: Bystanders,
  ) {
    this.#door = new Door(bystanders?.knock);
    this.#arrival = new Promise((resolve) => (this.#arrive = resolve));
  }

  /** Resolves when a visitor has joined. */
  get taken(): Promise<void> {
    return this.#arrival;
  }

  /** Gives what a page shows before it joins. */
  hello({ problem }: Calls['hello']): Display | undefined {
    if (problem !== undefined) this.bystanders?.unfit(safeText(problem));
    return this.#shown.find(({ part }) => part === 'title');
  }

  join(who: Calls['join']): void {
    const { load } = who;
    this.#door.admit(who);
    if (this.#load?.key === load) return;
    this.#load?.dismiss();
    this.#load = new PageLoad(load, (state) => this.#notice(state));
    for (const display of this.#shown) this.order({ type: 'show', display });
    this.#lose(new WorkerLost('The page was reloaded.', 'reload'));
    this.onPresence('here');
    this.#arrive();
  }

  poll({ load, seen }: Calls['poll'], gone: AbortSignal): Promise<readonly Order[]> {
    return this.#loadOf(load).poll(seen, gone);
  }

  tell({ load, sent, reports }: Calls['tell']): void {
    const page = this.#loadOf(load);
    for (const report of page.unseen(sent, reports)) {
      if (report.type === 'visibility') page.setHidden(report.isHidden);
      else if (report.worker === this.#worker?.number) this.#pass(report, this.#worker);
    }
  }

  /** A request that could not be read. If it was the visitor's, its worker is no longer trusted. */
  refuse(load: unknown, problem: string): void {
    if (load === this.#load?.key) this.#distrust(problem);
  }

  /** A slow network is no row's fault, so each new part of a file starts the time limit anew. A repeated one does not. */
  noteSent(file: string, bytes: number): void {
    const worker = this.#worker;
    if (!worker || bytes <= (worker.sent.get(file) ?? 0)) return;
    worker.sent.set(file, bytes);
    worker.events.away(this.#load?.state !== 'here');
  }

  order(order: Order): void {
    this.#load?.add(order);
  }

  show(display: Display): void {
    // Rows add up, and all else replaces what was there.
    const at = display.part === 'row' ? -1 : this.#shown.findLastIndex(({ part }) => part === display.part);
    if (at >= 0) this.#shown.splice(at, 1);
    this.#shown.push(display);
    this.order({ type: 'show', display });
  }

  /** Starts a worker in the visitor, which must have joined. */
  launch(events: WorkerEvents): WorkerHandle {
    const worker: Worker = (this.#worker = { number: ++this.#workers, events, sent: new Map() });
    this.order({ type: 'start', worker: worker.number });
    return {
      send: (request) => {
        worker.method = request.method;
        worker.sent.clear();
        this.order({ type: 'request', request });
      },
      kill: () => {
        if (this.#worker !== worker) return;
        this.#worker = undefined;
        this.order({ type: 'stop' });
      },
      ended: Promise.resolve(),
    };
  }

  /** Tells the visitor that the job is over, and waits briefly for it to hear. */
  async end(): Promise<void> {
    this.order({ type: 'end' });
    await this.#load?.delivered();
    this.dismiss();
  }

  dismiss(): void {
    this.#load?.dismiss();
  }

  #notice(state: Presence): void {
    this.onPresence(state);
    // A script that was on its way may hang for long after the network is back, and its plugin would be blamed.
    if (this.#worker?.method === 'plan' && (state === 'silent' || state === 'closed')) this.#loadAgain();
  }

  #loadAgain(): void {
    this.#lose(new WorkerLost('The network was cut while the worker loaded a script.', 'reload'));
  }

  #loadOf(key: string): PageLoad {
    if (this.#load?.key === key) return this.#load;
    throw new NotSeated('This run goes on in another tab or browser.');
  }

  #pass(report: Exclude<Report, { type: 'visibility' }>, worker: Worker): void {
    if (report.type === 'output') return worker.events.output(safeLines(report.line));
    if (report.type === 'unloaded') return this.#loadAgain();
    if (report.type === 'reply') {
      const problem = replyProblem(worker.method, report.value);
      worker.method = undefined;
      if (problem) return this.#distrust(problem);
    }
    worker.events.message(report);
  }

  #distrust(problem: string): void {
    this.#lose(new WorkerLost(`The visitor sent a message that is not valid: ${problem}.`, 'crash'));
  }

  #lose(error: WorkerLost): void {
    this.#worker?.events.lost(error);
  }
}
