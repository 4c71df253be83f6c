import { ExitCode, noAdapter, PrimbenchError } from '../base/errors.js';
import { shortened } from '../base/reason.js';
import { sleep } from '../base/sleep.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import { CEILING_ID } from '../measure/copy-ceiling.js';
import type { Ending } from '../measure/ending.js';
import type { Machine } from '../measure/machine.js';
import type { CeilingKind, MeasureOptions, Measurer } from '../measure/measurer.js';
import type { Settings } from '../plan/settings.js';
import { type Connection, WorkerLost } from './connection.js';
import type { Answer } from './protocol.js';
import { type Runtime, START_TIMEOUT_SECS, type StartedWorker } from './runtime.js';

export interface SupervisorOptions {
  readonly runtime: Runtime;
  /** As `--adapter` takes it. */
  readonly adapter?: string;
  /** Takes each line that the worker prints. */
  readonly log: (line: string) => void;
  /** Kills the worker at once. Whatever is waiting for it rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface SupervisedOptions extends MeasureOptions {
  /** As the supervisor's own, for this call alone. The next call starts a new worker. */
  readonly signal?: AbortSignal;
}

// A driver may need a while to recover from a kernel that hung.
const RESTART_PAUSES_SECS = [0, 2, 10];

/** Measures specializations in a worker process, and replaces the worker whenever one breaks it. */
export class Supervisor implements Measurer {
  readonly machine: Machine;
  readonly waitedSecs: number;
  readonly lateFailures: NonNullable<Measurer['lateFailures']> = [];
  #connection: Connection;
  #isReady = false;
  /** The last loss that became the ending of the row in flight. */
  #blamed: WorkerLost | undefined;

  private constructor(
    private readonly plan: LoadedPlan,
    private readonly options: SupervisorOptions,
    private readonly first: StartedWorker,
  ) {
    this.machine = first.machine;
    this.waitedSecs = first.waitedSecs ?? 0;
    this.#connection = first.connection;
  }

  static async start(plan: LoadedPlan, options: SupervisorOptions): Promise<Supervisor> {
    return new Supervisor(plan, options, await options.runtime.start(options.adapter, options.signal));
  }

  /** Crashes and hangs become endings too. One call at a time. */
  measure(
    { id, plugin }: { id: string; plugin?: string },
    settings: Settings,
    options: SupervisedOptions = {},
  ): Promise<Ending> {
    const { params, keepsSetUp, onProgress } = options;
    const signals = [this.options.signal, options.signal].filter((signal) => signal !== undefined);
    const signal = signals.length > 1 ? AbortSignal.any(signals) : signals[0];
    const timeoutSecs = settings.timeout;
    return this.#ask(id, signal, (worker) =>
      worker.call('measure', { id, plugin, settings, params, keepsSetUp }, { timeoutSecs, signal, onProgress }),
    );
  }

  ceiling(kind: CeilingKind): Promise<Ending> {
    const { signal } = this.options;
    return this.#ask(CEILING_ID, signal, (worker) =>
      worker.call('ceiling', kind, { timeoutSecs: START_TIMEOUT_SECS, signal }),
    );
  }

  stop(): Promise<void> {
    return this.#connection.close();
  }

  async #ask(
    id: string,
    signal: AbortSignal | undefined,
    request: (worker: Connection) => Promise<Answer>,
    wasReloaded = false,
  ): Promise<Ending> {
    const worker = await this.#readyWorker(signal);
    try {
      const { ending, isTainted } = await request(worker);
      if (isTainted) await worker.close(0);
      return ending.status === 'measured' ? ending : { ...ending, reason: shortened(ending.reason) };
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      // An earlier row's code threw, so this one gets a fresh worker and another chance.
      if (error.rowId !== undefined && error.rowId !== id) return this.#ask(id, signal, request);
      // A phone's browser also reloads a page that has crashed, so the second time counts.
      if (error.kind === 'reload' && !wasReloaded) return this.#ask(id, signal, request, true);
      this.#blamed = error;
      if (error.kind === 'memory') return { status: 'skipped', reason: error.message };
      const advice = error.kind === 'timeout' ? ' If it is slow and not stuck, raise --timeout.' : '';
      return {
        status: 'failed',
        cause: error.kind === 'reload' ? 'crash' : error.kind,
        reason: error.message + advice,
      };
    }
  }

  async #readyWorker(signal: AbortSignal | undefined): Promise<Connection> {
    const { loss } = this.#connection;
    if (loss?.rowId !== undefined && loss !== this.#blamed) {
      const reason = `Its code threw after it had ended, so an "await" is missing. ${loss.message}`;
      this.lateFailures.push({ id: loss.rowId, ending: { status: 'failed', cause: 'error', reason } });
    }
    if (loss) await this.#restart(signal);
    if (this.#isReady) return this.#connection;
    const { sources, selection } = this.plan;
    this.#connection.onOutput = this.options.log;
    try {
      await this.#connection.call('plan', { sources, selection }, { timeoutSecs: START_TIMEOUT_SECS, signal });
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      if (error.kind === 'reload') return this.#readyWorker(signal);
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
      await sleep(secs * 1000, signal);
      const worker = await this.first.restart(signal);
      if (worker?.machine.name === name) return void (this.#connection = worker.connection);
      await worker?.connection.close();
    }
    throw noAdapter(`The adapter ${name} is gone. "primbench devices" may say why.`);
  }
}
