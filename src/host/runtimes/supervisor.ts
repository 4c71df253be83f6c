import { ExitCode, noAdapter, PrimbenchError } from '../../base/errors.js';
import { shortened } from '../../base/reason.js';
import { sleep } from '../../base/sleep.js';
import type { Settings } from '../../plan/settings.js';
import { CEILING_ID, type CeilingKind } from '../../protocol/ceiling.js';
import type { Ending, LateFailure, Unmeasured } from '../../protocol/ending.js';
import type { Machine } from '../../protocol/machine.js';
import type { MeasureOptions, Measurer } from '../../protocol/measurer.js';
import { type RowRequest, traceIdOf } from '../../protocol/messages.js';
import type { OutputRules, OutputsAnswer } from '../../protocol/outputs.js';
import { type Both, mapBoth, type Round, type RoundEndings } from '../../protocol/round.js';
import type { LoadedPlan } from '../discovery/load-plan.js';
import { endingAfter, lateFailureOf } from './blame.js';
import { type Connection, WorkerLost } from './connection.js';
import { type Runtime, START_TIMEOUT_SECS, type StartedWorker } from './runtime.js';

export interface SupervisorOptions {
  readonly runtime: Runtime;
  /** As `--adapter` takes it. */
  readonly adapter?: string;
  /** Takes each line that the worker prints. */
  readonly log: (line: string) => void;
  /** Kills the worker at once. Whatever is waiting for it rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Rejects if a lost worker must not be replaced. */
  readonly beforeRestart?: () => Promise<void>;
}

export interface SupervisedOptions extends MeasureOptions {
  /** As the supervisor's own, for this call alone. The next call starts a new worker. */
  readonly signal?: AbortSignal;
}

// A driver may need a while to recover from a kernel that hung.
const RESTART_PAUSES_SECS = [0, 2, 10];

const brief = (ending: Ending): Ending =>
  ending.status === 'measured' ? ending : { ...ending, reason: shortened(ending.reason) };

/** Measures specializations in a worker process, and replaces the worker whenever one breaks it. */
export class Supervisor implements Measurer {
  readonly machine: Machine;
  readonly waitedSecs: number;
  #connection: Connection;
  /** By whether they are BASE's. */
  readonly #plans = new Map<boolean, LoadedPlan>();
  /** The plans that this worker has. */
  #loaded = new WeakSet<LoadedPlan>();
  /** The rows whose code has run in this worker. */
  readonly #rowsRun = new Set<string>();
  /** The last loss that was put down to a row. */
  #blamed: WorkerLost | undefined;
  /** Until a worker is lost: with several rows at work, nothing tells whose doing that was. */
  #worksAhead = true;

  private constructor(
    plan: LoadedPlan,
    private readonly options: SupervisorOptions,
    private readonly first: StartedWorker,
  ) {
    this.use(plan);
    this.machine = first.machine;
    this.waitedSecs = first.waitedSecs ?? 0;
    this.#connection = first.connection;
  }

  static async start(plan: LoadedPlan, options: SupervisorOptions): Promise<Supervisor> {
    return new Supervisor(plan, options, await options.runtime.start(options.adapter, options.signal));
  }

  /** Takes a plan in place of the one before. A worker has one of BASE beside its own. */
  use(plan: LoadedPlan, isBase = false): void {
    this.#plans.set(isBase, plan);
  }

  /** Crashes and hangs become endings too. One call at a time. */
  async measure(
    { id, plugin, isBase }: Omit<RowRequest, 'settings'>,
    settings: Settings,
    options: SupervisedOptions = {},
  ): Promise<Ending | LateFailure> {
    const { params, keepsSetUp, onProgress } = options;
    const { comingParams = [], comingRows = [] } = this.#worksAhead ? options : {};
    const signals = [this.options.signal, options.signal].filter((signal) => signal !== undefined);
    const signal = signals.length > 1 ? AbortSignal.any(signals) : signals[0];
    const timeoutSecs = settings.timeout;
    const request = {
      id,
      plugin,
      isBase,
      settings,
      params,
      keepsSetUp,
      comingParams,
      comingRows: comingRows.map((row) => ({ id: row.id, settings: row.settings, params: row.params })),
    };
    const blamed = this.#blamed;
    const answer = await this.#ask([request, ...comingRows].map(traceIdOf), signal, (worker) =>
      worker.call('measure', request, { timeoutSecs, signal, onProgress }),
    );
    if (answer.status === 'late') return answer;
    if (this.#blamed === blamed || comingParams.length + comingRows.length === 0) return brief(answer);
    this.options.log(
      `Warning: the worker was lost while it prepared what follows ${id}. It goes on one step at a time.`,
    );
    this.#worksAhead = false;
    return this.measure({ id, plugin, isBase }, settings, options);
  }

  /** A single ending is that of a worker that was lost, and may be either row's doing. */
  async round(entries: Both<RowRequest>, round: Round): Promise<RoundEndings | Ending | LateFailure> {
    const { signal } = this.options;
    const timeoutSecs = entries[0].settings.timeout + entries[1].settings.timeout;
    const answer = await this.#ask(entries.map(traceIdOf), signal, (worker) =>
      worker.call('round', { entries, round }, { timeoutSecs, signal }),
    );
    return 'status' in answer ? answer : mapBoth(answer, (ending) => ending && brief(ending));
  }

  /** Compares what two rows write. */
  async outputs(
    entries: Both<RowRequest>,
    rules: OutputRules,
    signal = this.options.signal,
  ): Promise<OutputsAnswer | LateFailure> {
    // The first row is set up a second time where they differ.
    const timeoutSecs = 2 * entries[0].settings.timeout + entries[1].settings.timeout;
    const answer = await this.#ask(entries.map(traceIdOf), signal, (worker) =>
      worker.call('outputs', { entries, rules }, { timeoutSecs, signal }),
    );
    return 'reason' in answer ? { ...answer, reason: shortened(answer.reason) } : answer;
  }

  async ceiling(kind: CeilingKind): Promise<Ending | LateFailure> {
    const { signal } = this.options;
    const answer = await this.#ask([CEILING_ID], signal, (worker) =>
      worker.call('ceiling', kind, { timeoutSecs: START_TIMEOUT_SECS, signal }),
    );
    return answer.status === 'late' ? answer : brief(answer);
  }

  stop(): Promise<void> {
    return this.#connection.close();
  }

  async #ask<T extends Ending | RoundEndings | OutputsAnswer>(
    ids: readonly string[],
    signal: AbortSignal | undefined,
    request: (worker: Connection) => Promise<T>,
    wasReloaded = false,
  ): Promise<T | Unmeasured | LateFailure> {
    const late = this.#lateFailure();
    if (late) return late;
    const worker = await this.#readyWorker(signal);
    for (const id of ids) if (id !== CEILING_ID) this.#rowsRun.add(id);
    try {
      const answer = await request(worker);
      if (([answer].flat() as (Ending | null)[]).some((ending) => ending?.needsFreshWorker)) await worker.close(0);
      return answer;
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      const again = (): Promise<T | Unmeasured | LateFailure> => this.#ask(ids, signal, request);
      const { rowId, suspectId } = error.culprit;
      if (rowId !== undefined && !ids.includes(rowId)) return again();
      const earlier = [...this.#rowsRun].filter((id) => !ids.includes(id));
      if (error.kind === 'error' && rowId === undefined && earlier.length > 0) {
        // It is an earlier row's doing unless it comes again in a worker that none of them has run in.
        const blamed = this.#blamed;
        await this.#restart(signal);
        const answer = await again();
        const suspect = earlier.find((id) => id === suspectId);
        return (this.#blamed === blamed && lateFailureOf(suspect, error, this.options.log)) || answer;
      }
      // A phone's browser also reloads a page that has crashed, so the second time counts.
      if (error.kind === 'reload' && !wasReloaded) return this.#ask(ids, signal, request, true);
      this.#blamed = error;
      return endingAfter(error);
    }
  }

  /** It is told before the worker is replaced, which may fail. */
  #lateFailure(): LateFailure | undefined {
    const { loss } = this.#connection;
    if (loss?.kind !== 'error' || loss === this.#blamed) return undefined;
    this.#blamed = loss;
    return lateFailureOf(loss.culprit.rowId ?? loss.culprit.suspectId, loss, this.options.log);
  }

  async #readyWorker(signal: AbortSignal | undefined): Promise<Connection> {
    if (this.#connection.loss) await this.#restart(signal);
    this.#connection.onOutput = this.options.log;
    try {
      for (const [isBase, plan] of this.#plans) {
        if (this.#loaded.has(plan)) continue;
        const { sources, selection } = plan;
        await this.#connection.call(
          'plan',
          { sources, selection, isBase },
          { timeoutSecs: START_TIMEOUT_SECS, signal },
        );
        this.#loaded.add(plan);
      }
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      // What an earlier row left running is no fault of these plugins.
      if (error.kind === 'reload' || (error.kind === 'error' && this.#rowsRun.size > 0))
        return this.#readyWorker(signal);
      throw new PrimbenchError(`The worker could not load the plugins. ${error.message}`, ExitCode.failed);
    }
    return this.#connection;
  }

  async #restart(signal: AbortSignal | undefined): Promise<void> {
    const { name } = this.machine;
    await this.#connection.close();
    await this.options.beforeRestart?.();
    this.#loaded = new WeakSet();
    this.#rowsRun.clear();
    for (const secs of RESTART_PAUSES_SECS) {
      await sleep(secs * 1000, signal);
      const worker = await this.first.restart(signal);
      if (worker?.machine.name === name) return void (this.#connection = worker.connection);
      await worker?.connection.close();
    }
    throw noAdapter(`The adapter ${name} is gone. "primbench devices" may say why.`);
  }
}
