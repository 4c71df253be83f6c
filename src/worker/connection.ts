import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import type { FailureCause } from '../core/attempt.js';
import type { Progress } from '../core/measure.js';
import { HAS_GROUPS, killTree } from './kill.js';
import type { Message, Methods, ReplyOf, RequestOf } from './protocol.js';

/** The worker died, hung or met an error that nothing caught. */
export class WorkerLost extends Error {
  constructor(
    message: string,
    readonly kind: FailureCause | 'memory',
  ) {
    super(message);
  }
}

export interface CallOptions {
  readonly timeoutSecs: number;
  /** Kills the worker, and the call rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const MAX_TIMER_MS = 2 ** 31 - 1;
// Dawn prints this for every adapter that it looks at.
const NOISE = /^Warning: \w+ artificially reduced/;

/** One worker process, from its start to its end. */
export class Connection {
  /** Takes each line that the worker prints. Dawn writes to stdout from C, so the worker never gets ours. */
  onOutput: (line: string) => void;
  #lost: WorkerLost | undefined;
  #heapIsFull = false;
  #listener: ((event: Message | WorkerLost) => void) | undefined;
  readonly #child;
  readonly #closed: Promise<unknown>;

  constructor(env: Readonly<Record<string, string>>, onOutput: (line: string) => void) {
    this.onOutput = onOutput;
    // Detached, it does not get the terminal's Ctrl-C, which is for the parent to act on.
    const child = execaNode(fileURLToPath(new URL('child.js', import.meta.url)), [String(process.pid)], {
      env,
      nodeOptions: ['--expose-gc'],
      detached: HAS_GROUPS,
      stdin: 'ignore',
      buffer: false,
      reject: false,
    });
    this.#child = child;
    for (const input of [child.stdout, child.stderr])
      createInterface({ input }).on('line', (line) => this.#print(line));
    this.#closed = child.then(() => {});
    child.on('error', (error) => this.#lose(new WorkerLost(`The worker did not start: ${error.message}`, 'crash')));
    child.on('message', (message: Message) => {
      if (message.type === 'fault') this.#lose(new WorkerLost(`Uncaught error: ${message.reason}`, 'error'));
      else this.#listener?.(message);
    });
    child.on('exit', (code, signal) => void this.#explainExit(code, signal));
    process.on('exit', this.#kill);
  }

  get isLost(): boolean {
    return this.#lost !== undefined;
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
    const timer = setTimeout(timedOut, Math.min(MAX_TIMER_MS, timeoutSecs * 1000));
    signal?.addEventListener('abort', aborted);
    try {
      return await new Promise((resolve, reject) => {
        this.#listener = (event) => {
          if (event instanceof WorkerLost) reject(signal?.aborted ? signal.reason : event);
          else if (event.type === 'reply') resolve(event.value as ReplyOf<Name>);
          else if (event.type === 'progress') onProgress?.(event.progress);
        };
        this.#child.send({ method, argument }, () => {});
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', aborted);
    }
  }

  /** Ends the worker, and waits a little for its last output and for the device's memory to come free. */
  async close(waitMs = 500): Promise<void> {
    this.#lose(new WorkerLost('It was stopped.', 'crash'));
    process.off('exit', this.#kill);
    const timer = new AbortController();
    await Promise.race([this.#closed, sleep(waitMs, undefined, timer)]);
    timer.abort();
  }

  readonly #kill = (): void => {
    if (this.#child.pid !== undefined) killTree(this.#child.pid);
  };

  #print(line: string): void {
    this.#heapIsFull ||= line.includes('JavaScript heap out of memory');
    if (!NOISE.test(line)) this.onOutput(line);
  }

  async #explainExit(code: number | null, signal: string | null): Promise<void> {
    if (this.#lost) return;
    // A scheduler signals every process of a job. The pause lets our own copy, and the last output, arrive first.
    await sleep(signal === 'SIGINT' || signal === 'SIGTERM' ? 300 : 30);
    const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    const hint = signal === 'SIGKILL' ? ' The system does that when the host runs out of memory.' : '';
    if (this.#heapIsFull) this.#lose(new WorkerLost('The worker ran out of JavaScript memory.', 'memory'));
    else this.#lose(new WorkerLost(`The worker ${how}.${hint}`, 'crash'));
  }

  #lose(error: WorkerLost): void {
    if (this.#lost) return;
    this.#lost = error;
    this.#kill();
    this.#listener?.(error);
  }
}
