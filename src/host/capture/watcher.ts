import { count } from '../../analysis/report/text.js';
import { BEAT_MS, LOOP_FRAMES, type Order, type Recorded, type Report, type Status } from '../../protocol/recorder.js';
import { Downloads } from './downloads.js';
import { faultOf, noWork, type Subject, threw, tooSlow } from './endings.js';

/** One of the program's recorders. */
export interface Peer {
  order(order: Order): void;
}

export interface Patience {
  readonly frames: number;
  readonly idleSecs: number;
  readonly timeoutSecs: number;
  /** Whether nothing is decided until `start`. */
  readonly waitsForStart: boolean;
}

/** A program that is plainly not done, such as one whose canvas is still blank, may be quiet this many times longer. */
const UNFINISHED = 4;
/** Requests that never end keep a program from being idle for only this many times longer. */
const LOADING = 10;
const KEPT_CLUES = 5;

/** Follows a program's recorders, and decides when it has gone idle or will not give its frames. */
export class Watcher {
  readonly recorded: Promise<Recorded>;
  /** Errors after which the program went on. */
  readonly survived: string[] = [];
  wentIdle = false;
  readonly downloads = new Downloads(() => this.#updateHold());
  readonly fail: (error: unknown) => void;
  readonly #succeed: (recorded: Recorded) => void;
  /** Quiet is counted in beats, which do not come while a thread is busy. */
  readonly #peers = new Map<Peer, Status & { quietSecs: number }>();
  readonly #clues = new Set<string>();
  #errors: string[] = [];
  #chosen: Peer | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isWaiting: boolean;
  #isHolding = false;

  constructor(
    private readonly subject: Subject,
    private readonly patience: Patience,
    private readonly progress: (text: string) => void,
  ) {
    let settle: [(recorded: Recorded) => void, (error: unknown) => void] = [() => {}, () => {}];
    this.recorded = new Promise<Recorded>((...both) => (settle = both)).finally(() => clearTimeout(this.#timer));
    this.recorded.catch(() => {});
    [this.#succeed, this.fail] = settle;
    this.#isWaiting = patience.waitsForStart;
    this.madeProgress();
  }

  start(): void {
    this.#isWaiting = false;
    this.madeProgress();
    for (const status of this.#peers.values()) status.quietSecs = 0;
    this.#tell('start');
  }

  hear(peer: Peer, report: Report): void {
    if (this.#chosen && peer !== this.#chosen) return;
    if (report.type === 'status') return this.#beat(peer, report.status);
    if (report.type === 'saving') {
      this.#chosen = peer;
      this.madeProgress();
      return this.progress('Saving what the frames use');
    }
    if (report.type === 'failed') {
      const isWithoutWork = report.fault === 'no-work' && report.detail === '';
      return this.fail(
        isWithoutWork
          ? noWork(this.subject, this.#hasDevice(), [])
          : faultOf(this.subject, report, this.patience.frames),
      );
    }
    this.survived.push(...this.#errors);
    const others = [...this.#peers].filter(([other, { submits }]) => other !== peer && submits > 0).length;
    if (others > 0)
      report.recorded.omitted?.push(
        `The WebGPU work of ${count(others, 'other worker or frame')}, since a capture holds one device.`,
      );
    this.#succeed(report.recorded);
  }

  /** Its page was left, or its worker has ended. */
  forget(peer: Peer): boolean {
    const status = this.#peers.get(peer);
    this.#peers.delete(peer);
    if (status?.submits)
      this.clue('It ended a worker or left a page that had done WebGPU work, before that could be kept.');
    return peer === this.#chosen;
  }

  error(text: string): void {
    if (!this.#chosen && this.#errors.length < KEPT_CLUES) this.#errors.push(text);
  }

  /** What may explain why no work comes. */
  clue(text: string): void {
    if (this.#clues.size < KEPT_CLUES) this.#clues.add(text);
  }

  madeProgress(): void {
    clearTimeout(this.#timer);
    if (this.#isWaiting) return;
    const { timeoutSecs } = this.patience;
    this.#timer = setTimeout(() => {
      const [, { frames = 0, submits = 0 } = {}] = this.#busiest() ?? [];
      const [error] = this.#errors;
      this.fail(error ? threw(this.subject, error) : tooSlow(this.subject, timeoutSecs, frames, submits > 0));
    }, timeoutSecs * 1000).unref();
  }

  #tell(order: Order): void {
    for (const peer of this.#peers.keys()) peer.order(order);
  }

  #updateHold(): void {
    const holds = this.downloads.holdFrames && !this.patience.waitsForStart;
    if (holds !== this.#isHolding) this.#tell(holds ? 'hold' : 'go');
    this.#isHolding = holds;
  }

  #hasDevice(): boolean {
    return [...this.#peers.values()].some(({ hasDevice }) => hasDevice);
  }

  #busiest(): [Peer, Status] | undefined {
    return [...this.#peers].sort(([, a], [, b]) => b.frames - a.frames || b.submits - a.submits)[0];
  }

  #beat(peer: Peer, status: Status): void {
    const last = this.#peers.get(peer);
    const hasWorked = status.submits > (last?.submits ?? 0);
    const isQuiet = last && !hasWorked && !status.isBusy && status.hasDevice === last.hasDevice;
    this.#peers.set(peer, { ...status, quietSecs: isQuiet ? last.quietSecs + BEAT_MS / 1000 : 0 });
    if (!last && this.#isHolding) peer.order('hold');
    if (!last && this.patience.waitsForStart && !this.#isWaiting) peer.order('start');
    if (hasWorked) this.survived.push(...this.#errors.splice(0));
    if (status.compiled > (last?.compiled ?? 0)) this.madeProgress();
    if (status.frames > (last?.frames ?? 0) && !this.#chosen) {
      this.madeProgress();
      if (!this.#isWaiting) this.progress(`Frame ${status.frames}`);
    }
    this.#updateHold();
    if (!this.#isWaiting && !this.#chosen && !this.wentIdle && this.#isIdle()) this.#endIdle();
  }

  #isIdle(): boolean {
    const all = [...this.#peers.values()];
    const quiet = (these: typeof all): number[] => these.map(({ quietSecs }) => quietSecs);
    const users = all.filter(({ hasDevice }) => hasDevice);
    const quietSecs = users.length > 0 ? Math.min(...quiet(users)) : Math.max(...quiet(all));
    const { idleSecs } = this.patience;
    const hasWork = users.some(({ submits }) => submits > 0);
    const isUnfinished =
      !hasWork || users.some(({ hasBlankCanvas, frames }) => hasBlankCanvas || frames >= LOOP_FRAMES);
    const secs = isUnfinished && this.#errors.length === 0 ? UNFINISHED * idleSecs : idleSecs;
    if (Math.min(quietSecs, this.downloads.quietSecs) >= secs) return true;
    const isLoading = this.#isHolding || this.downloads.areArriving(idleSecs);
    return (hasWork || this.#errors.length > 0) && !isLoading && quietSecs >= LOADING * idleSecs;
  }

  #endIdle(): void {
    this.wentIdle = true;
    const [[error], [peer, status] = []] = [this.#errors, this.#busiest()];
    if (error) this.fail(threw(this.subject, [error, ...this.#clues].join('\n')));
    else if (peer && status?.submits) peer.order('end');
    else this.fail(noWork(this.subject, this.#hasDevice(), [...this.#clues]));
  }
}
