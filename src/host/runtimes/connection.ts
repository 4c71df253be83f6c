import { shortened } from '../../base/reason.js';
import { sleep } from '../../base/sleep.js';
import type { FailureCause } from '../../protocol/ending.js';
import type { Progress } from '../../protocol/measurer.js';
import type { Culprit, Message, Methods, ReplyOf, Request, RequestOf } from '../../protocol/messages.js';

/** The worker died, hung or met an error that nothing caught. */
export class WorkerLost extends Error {
  constructor(
    message: string,
    /** `reload`: a visitor's page or worker has to load anew, which need not be the row's doing. */
    readonly kind: FailureCause | 'memory' | 'reload',
    readonly culprit: Culprit = {},
  ) {
    super(message);
  }
}

export interface WorkerEvents {
  message(message: Message): void;
  /** A line that the worker printed. */
  output(line: string): void;
  lost(error: WorkerLost): void;
  /** A visitor is hidden or out of reach, or is back. A call's time limit starts anew then. */
  away(isAway: boolean): void;
}

export interface WorkerHandle {
  send(request: Request): void;
  /** Ends it at once, whatever it is doing. */
  kill(): void;
  /** Resolves when its last output has come and its memory is free. */
  readonly ended: Promise<unknown>;
}

/** A runtime's way to start a worker. It raises no event before it has returned. */
export type Launch = (events: WorkerEvents) => WorkerHandle;

export interface CallOptions {
  readonly timeoutSecs: number;
  /** Kills the worker, and the call rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const MAX_TIMER_MS = 2 ** 31 - 1;

/** One worker, from its start to its end. */
export class Connection {
  #lost: WorkerLost | undefined;
  #listener: ((event: Message | WorkerLost) => void) | undefined;
  #isAway = false;
  #restartTimer: (() => void) | undefined;
  readonly #worker: WorkerHandle;

  constructor(
    launch: Launch,
    /** Takes each line that the worker prints. */
    public onOutput: (line: string) => void,
  ) {
    this.#worker = launch({
      message: (message) => {
        if (message.type === 'fault')
          this.#lose(new WorkerLost(`Uncaught error: ${shortened(message.reason)}`, 'error', message));
        else this.#listener?.(message);
      },
      output: (line) => this.onOutput(line),
      lost: (error) => this.#lose(error),
      away: (isAway) => ((this.#isAway = isAway), this.#restartTimer?.()),
    });
  }

  get loss(): WorkerLost | undefined {
    return this.#lost;
  }

  async call<Name extends keyof Methods>(
    method: Name,
    argument: RequestOf<Name>,
    { timeoutSecs, signal, onProgress }: CallOptions,
  ): Promise<ReplyOf<Name>> {
    signal?.throwIfAborted();
    if (this.#lost) throw this.#lost;
    const timedOut = (): void => this.#lose(new WorkerLost(`It took more than ${timeoutSecs} s.`, 'timeout'));
    const aborted = (): void => this.#lose(new WorkerLost('It was stopped.', 'crash'));
    let timer: ReturnType<typeof setTimeout> | undefined;
    this.#restartTimer = () => {
      clearTimeout(timer);
      if (!this.#isAway) timer = setTimeout(timedOut, Math.min(MAX_TIMER_MS, timeoutSecs * 1000));
    };
    this.#restartTimer();
    signal?.addEventListener('abort', aborted);
    try {
      return await new Promise((resolve, reject) => {
        this.#listener = (event) => {
          if (event instanceof WorkerLost) reject(signal?.aborted ? signal.reason : event);
          else if (event.type === 'reply') resolve(event.value as ReplyOf<Name>);
          else if (event.type === 'progress') onProgress?.(event.progress);
        };
        this.#worker.send({ method, argument });
      });
    } finally {
      clearTimeout(timer);
      this.#restartTimer = undefined;
      signal?.removeEventListener('abort', aborted);
    }
  }

  /** Ends the worker, and waits a little for its last output and for the device's memory to come free. */
  async close(waitMs = 500): Promise<void> {
    this.#lose(new WorkerLost('It was stopped.', 'crash'));
    const timer = new AbortController();
    await Promise.race([this.#worker.ended, sleep(waitMs, timer.signal)]);
    timer.abort();
  }

  /** Ends the worker if the check throws. */
  async closeUnless(check: () => void): Promise<void> {
    try {
      check();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  #lose(error: WorkerLost): void {
    if (this.#lost) return;
    this.#lost = error;
    this.#worker.kill();
    this.#listener?.(error);
  }
}
