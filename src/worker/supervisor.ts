import { setTimeout as sleep } from 'node:timers/promises';
import type { Attempt } from '../core/attempt.js';
import type { Params } from '../core/benchmark.js';
import type { Machine } from '../core/machine.js';
import type { Progress } from '../core/measure.js';
import { settingsOf } from '../core/plan.js';
import type { GivenSettings } from '../core/settings.js';
import type { Specialization } from '../core/specialization.js';
import { ExitCode, PrimbenchError } from '../base/errors.js';
import { type Connection, WorkerLost } from './connection.js';
import { findAdapter, type Opened, START_TIMEOUT_SECS, tryAdapter } from './find-adapter.js';
import type { LoadedPlan } from './load-plan.js';
import type { Answer } from './protocol.js';

export interface SupervisorOptions {
  readonly dataDir: string;
  /** As `--adapter` takes it. */
  readonly adapter?: string;
  /** Takes each line that the worker prints. */
  readonly log: (line: string) => void;
  /** Kills the worker at once. Whatever is waiting for it rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface MeasureOptions {
  readonly params?: Params;
  readonly onProgress?: (progress: Progress) => void;
  /** As the supervisor's own, for this call alone. The next call starts a new worker. */
  readonly signal?: AbortSignal;
}

// A driver may need a while to recover from a kernel that hung.
const RESTART_PAUSES_SECS = [0, 2, 10];

/** Measures specializations in a worker process, and replaces the worker whenever one breaks it. */
export class Supervisor {
  readonly machine: Machine;
  #connection: Connection;
  #isReady = false;

  private constructor(
    private readonly plan: LoadedPlan,
    private readonly options: SupervisorOptions,
    private readonly first: Opened,
  ) {
    this.machine = first.machine;
    this.#connection = first.connection;
  }

  static async start(plan: LoadedPlan, options: SupervisorOptions): Promise<Supervisor> {
    return new Supervisor(plan, options, await findAdapter(options.dataDir, options.adapter, options.signal));
  }

  /** `given` wins over the plugin's settings. Crashes and hangs become attempts too. One call at a time. */
  measure(row: Specialization, given: GivenSettings, options: MeasureOptions = {}): Promise<Attempt> {
    const { params = {}, onProgress } = options;
    const settings = settingsOf(this.plan, row, given, this.machine);
    const signals = [this.options.signal, options.signal].filter((signal) => signal !== undefined);
    const signal = signals.length > 1 ? AbortSignal.any(signals) : signals[0];
    const timeoutSecs = settings.timeout;
    return this.#attempt(signal, (worker) =>
      worker.call('measure', { id: row.id, settings, params }, { timeoutSecs, signal, onProgress }),
    );
  }

  copyCeiling(): Promise<Attempt> {
    const { signal } = this.options;
    return this.#attempt(signal, (worker) =>
      worker.call('copyCeiling', undefined, { timeoutSecs: START_TIMEOUT_SECS, signal }),
    );
  }

  stop(): Promise<void> {
    return this.#connection.close();
  }

  async #attempt(signal: AbortSignal | undefined, ask: (worker: Connection) => Promise<Answer>): Promise<Attempt> {
    const worker = await this.#readyWorker(signal);
    try {
      const { attempt, isTainted } = await ask(worker);
      if (isTainted) await worker.close(0);
      return attempt;
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      if (error.kind === 'memory') return { status: 'skipped', reason: error.message };
      const advice = error.kind === 'timeout' ? ' If it is slow and not stuck, raise --timeout.' : '';
      return { status: 'failed', cause: error.kind, reason: error.message + advice };
    }
  }

  async #readyWorker(signal: AbortSignal | undefined): Promise<Connection> {
    if (this.#connection.isLost) await this.#restart(signal);
    if (this.#isReady) return this.#connection;
    const { sources, selection } = this.plan;
    this.#connection.onOutput = this.options.log;
    try {
      await this.#connection.call('plan', { sources, selection }, { timeoutSecs: START_TIMEOUT_SECS, signal });
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      throw new PrimbenchError(`The worker could not load the plugins. ${error.message}`, ExitCode.failed);
    }
    this.#isReady = true;
    return this.#connection;
  }

  async #restart(signal: AbortSignal | undefined): Promise<void> {
    const { name } = this.machine;
    await this.#connection.close();
    this.#isReady = false;
    for (const secs of RESTART_PAUSES_SECS) {
      await sleep(secs * 1000, undefined, { signal }).catch(() => signal?.throwIfAborted());
      const opened = await tryAdapter(this.first.env, this.options.adapter, signal);
      if (opened.connection && opened.machine.name === name) return void (this.#connection = opened.connection);
      await opened.connection?.close();
    }
    throw new PrimbenchError(`The adapter ${name} is gone. "primbench devices" may say why.`, ExitCode.noAdapter);
  }
}
