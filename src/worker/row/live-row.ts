import type { Params } from '../../api/params.js';
import { witness } from '../../api/witness.js';
import { messageOf } from '../../base/errors.js';
import type { Settings } from '../../plan/settings.js';
import type { Ending } from '../../protocol/ending.js';
import type { Subject } from '../../protocol/measurer.js';
import type { BufferPool } from '../device/buffer-pool.js';
import type { Resource } from '../device/memory-ledger.js';
import type { GuardedBatches } from '../guards/clock-guard.js';
import { onlyWhenChecked } from '../guards/escapes.js';
import { WorkGuard } from '../guards/work-guard.js';
import type { Instruments } from '../instruments.js';
import { type CallSummary, sourcesOf, summaryOf } from '../kernels/call-summary.js';
import { type CallLog, logCall } from '../observe/call-log.js';
import { BatchRunner } from '../timing/batch-runner.js';
import type { Tools } from '../timing/modes/mode.js';
import { Profiler } from '../timing/profile.js';
import type { Resolution } from '../timing/resolution.js';
import { Coroutine } from './coroutine.js';
import { endingOf, OutOfMemory, OverMemoryLimit, Skip } from './errors.js';
import { figuresOf, type Measurement } from './figures.js';
import { type Inspection, RowScope } from './row-scope.js';
import { type Declaration, RowState } from './row-state.js';
import { Verifier } from './verifier.js';

/** What is known of a row under one set of parameters. */
interface Series {
  readonly tools: Tools;
  readonly runner: BatchRunner;
  readonly verifier: Verifier;
  readonly clocked: GuardedBatches | undefined;
  /** A row is verified only if a check came before its first batch and after its last. */
  stage: 'new' | 'checked' | 'timed' | 'checked again' | 'timed unchecked';
  usedGpu: boolean;
  /** Of a call after the last batch, since the first may also do what is needed only once. */
  call?: CallSummary & { readonly borrowedBytes: number };
}

/**
 * A row from its set-up to its ending: prepare, check, batches, check, finish. Each step takes a turn on the device, so
 * several rows can be live at once. Once a row has failed each step throws that failure, and `finish` gives it.
 */
export class LiveRow {
  readonly #scope: RowScope;
  readonly #guard: WorkGuard;
  readonly #state: RowState;
  readonly #doubts = new Set<string>();
  /** By their parameters. A search names the same coming variants again and again. */
  readonly #compiling = new Map<string, Promise<void>>();
  #coroutine: Coroutine | undefined;
  #series: Series | undefined;

  private constructor(
    readonly instruments: Instruments,
    private readonly subject: Subject,
    readonly settings: Settings,
    params: Params,
    pool: BufferPool | undefined,
    inspection: Inspection | undefined,
  ) {
    this.#scope = new RowScope(settings.maxMemory, settings.reuseBuffers ? pool : undefined, inspection);
    this.#guard = new WorkGuard(this.#scope);
    this.#state = new RowState(instruments.watch, this.#scope, settings, params, instruments.machine);
  }

  /** Runs the benchmark's set-up. It never throws. */
  static async prepare(
    on: Instruments,
    subject: Subject,
    settings: Settings,
    params: Params,
    pool?: BufferPool,
    inspection?: Inspection,
  ): Promise<LiveRow> {
    const row = new LiveRow(on, subject, settings, params, pool, inspection);
    const { stream, errors } = on.watch;
    const setUp = async (): Promise<void> => {
      // These are from before the row.
      witness.doubts.clear();
      if (await errors.take()) on.noteDamage();
      row.#coroutine = new Coroutine(subject.benchmark, row.#state, row.#scope, on.tracer.trace(subject.id));
      await row.#coroutine.paused;
      row.#scope.throwIfEnded();
      stream.submit();
      await errors.check();
      row.#state.isMeasuring = true;
    };
    await row.turn(setUp).catch(() => {});
    return row;
  }

  /** Whether its set-up is good for other parameters, as far as can be seen. */
  get canVary(): boolean {
    return !this.#scope.failure && !this.#state.setUpReadsParams;
  }

  get hasFailed(): boolean {
    return this.#scope.failure !== undefined;
  }

  get rounding(): Resolution | undefined {
    return this.#series?.runner.rounding;
  }

  get lackedMemory(): boolean {
    return [OverMemoryLimit, OutOfMemory].some((kind) => this.#scope.failure instanceof kind);
  }

  /** Starts anew from the first check, with the same set-up. */
  vary(params: Params): void {
    this.#state.params = params;
    this.#series = undefined;
  }

  /** Nothing that goes wrong here fails the row: the call meets it again, under the parameters that are to blame. */
  async startCompiling(params: Params): Promise<{ compiled: Promise<void> }> {
    const { instruments, subject } = this;
    const known = this.#compiling.get(JSON.stringify(params));
    if (known) return { compiled: known };
    let compiled = Promise.resolve();
    const begin = async (): Promise<void> => {
      const [own, { call }] = [this.#state.params, this.#state.declaration as Declaration];
      const compile = async (): Promise<void> =>
        void (await subject.benchmark.compileAhead?.((this.#coroutine as Coroutine).view, call));
      this.#state.params = params;
      compiled = compile().catch((error: unknown) => {
        this.#doubts.add(
          `has a compileAhead that failed, so its calls compile for themselves: ${messageOf(error).split('\n')[0]}`,
        );
      });
      this.#state.params = own;
      instruments.watch.stream.discard();
      await instruments.watch.errors.take();
    };
    if (subject.benchmark.compileAhead && !this.hasFailed) await this.#turn(begin);
    instruments.compiling = Promise.all([instruments.compiling, compiled]).then(() => {});
    this.#compiling.set(JSON.stringify(params), compiled);
    return { compiled };
  }

  /** Whether other work of the host could show in its times. */
  get feelsHost(): boolean {
    const { isSoftware, form } = this.instruments.machine;
    return isSoftware || form !== undefined || this.#series?.runner.timer !== 'timestamp' || this.#mode === 'captured';
  }

  /** Does other work on the device in this row's name. */
  turn<T>(work: () => Promise<T>): Promise<T> {
    return this.#turn(async () => {
      this.#scope.throwIfEnded();
      const value = await work();
      this.#scope.throwIfEnded();
      return value;
    });
  }

  check(): Promise<void> {
    return this.turn(async () => {
      const series = this.#currentSeries();
      const isAgain = series.stage === 'timed';
      const isUnchecked = series.stage !== 'new' && this.#checks.length === 0;
      if (isUnchecked) return series.call ? undefined : this.#observe(series, () => series.runner.run(1));
      const { verifier } = series;
      if (isAgain)
        await this.#observe(series, () => verifier.run('The check passed at first, but failed after measuring'));
      else await verifier.run('The check failed');
      if (isAgain && series.runner.hasWorked && !series.usedGpu) throw onlyWhenChecked();
      if (isAgain || series.stage === 'new') series.stage = isAgain ? 'checked again' : 'checked';
    });
  }

  /** One call that is in no batch, and what it recorded. */
  loggedCall(): Promise<CallLog> {
    return this.turn(() => {
      const series = this.#currentSeries();
      return this.#log(series, () => series.verifier.run('The check failed'));
    });
  }

  get resources(): ReadonlySet<Resource> {
    return this.#scope.resources;
  }

  /** The nanoseconds of each call. */
  batch(calls: number): Promise<number[]> {
    return this.turn(async () => {
      const series = this.#currentSeries();
      const { runner, clocked } = series;
      series.stage = ['new', 'timed unchecked'].includes(series.stage) ? 'timed unchecked' : 'timed';
      const run = (): Promise<number[]> => (clocked && !runner.isOnHost ? clocked.batch(calls) : runner.run(calls));
      const times = await this.instruments.tracer.resting(run);
      series.usedGpu ||= runner.hasWorked;
      return times;
    });
  }

  /** From calls of its own, which are in no batch. */
  startProfile(): Profiler {
    return new Profiler(this.#currentSeries().tools, this.#currentSeries().runner);
  }

  get hostNs(): number {
    return (this.#series?.runner.caller.hostNs ?? 0) * this.#state.counts.parts;
  }

  /** Wall time in milliseconds, less what was spent on bringing the GPU's clock back up. */
  now(): number {
    return this.#series?.clocked?.now() ?? performance.now();
  }

  fail(error: unknown): void {
    this.#scope.note(error);
  }

  /** Lets the benchmark run to its end, and destroys what it made. It never throws. */
  async finish(measurement?: Measurement): Promise<Ending> {
    const { watch } = this.instruments;
    const windUp = async (): Promise<void> => {
      this.#guard.seal = undefined;
      this.#state.isMeasuring = false;
      await this.#coroutine?.resume();
      if (this.settings.keepResources) for (const resource of this.#scope.resources) watch.ledger.keep(resource);
      await watch.clear(this.#scope).catch(() => {}); // It fails only on a lost device, which the scopes report.
      await watch.errors.check();
    };
    await this.#turn(windUp).catch(() => {});
    if (this.#scope.hasLeftDamage) this.instruments.noteDamage();
    return this.ending(measurement);
  }

  /** As it stands, for a row that stays live. */
  ending(measurement?: Measurement): Ending {
    const doubts = this.#doubts.size > 0 && { doubts: [...this.#doubts] };
    const [series, { failure }, { counts, declaration }] = [this.#series, this.#scope, this.#state];
    if (failure || !measurement || !series) return { ...endingOf(failure ?? new Skip('It was not timed.')), ...doubts };
    const { runner, verifier, clocked, stage, usedGpu, call } = series;
    const memory_bytes = this.instruments.watch.ledger.mostHeldBy(this.#scope.resources) + (call?.borrowedBytes ?? 0);
    const method = {
      stream: this.#mode,
      timer: runner.timer,
      firstCallNs: runner.firstCallNs,
      work: { memory_bytes, ...call?.figures },
      verified: stage === 'checked again' && verifier.isConvinced,
      ...(usedGpu ? { gpu_clock: clocked?.summary() } : { host_only: true }),
    };
    const figures = figuresOf({ ...measurement, ...method }, counts, this.settings);
    const sources = this.settings.profile && call && { sources: sourcesOf(call) };
    return { status: 'measured', figures, resets: Boolean(declaration?.resets.length), ...sources, ...doubts };
  }

  get #mode(): Settings['stream'] {
    return this.#state.declaration?.mode ?? this.settings.stream;
  }

  get #checks(): Declaration['checks'] {
    return (this.settings.verify && this.#state.declaration?.checks) || [];
  }

  #log({ runner }: Series, makeCall: () => Promise<unknown>): Promise<CallLog> {
    const { device, stream } = this.instruments.watch;
    stream.submit();
    return logCall(device, () => runner.caller.isInCall, makeCall);
  }

  async #observe(series: Series, makeCall: () => Promise<unknown>): Promise<void> {
    const [{ ledger }, { runner }] = [this.instruments.watch, series];
    const log = await this.#log(series, makeCall);
    // Work on another device, or commands that were recorded before the call, cannot be counted.
    if (log.steps.length === 0 && runner.hasWorked) return;
    const summary = summaryOf(log);
    series.call = { ...summary, borrowedBytes: ledger.borrowedBy(this.#scope.resources, summary.resources) };
  }

  #turn<T>(work: () => Promise<T>): Promise<T> {
    return this.instruments.watch.turn(this.#guard, () => {
      this.subject.onTurn?.(this.instruments.watch.device);
      return work().finally(() => {
        for (const doubt of witness.doubts) this.#doubts.add(doubt);
        witness.doubts.clear();
      });
    });
  }

  #currentSeries(): Series {
    if (this.#series) return this.#series;
    const { instruments, settings } = this;
    const { call, before, resets } = this.#state.declaration as Declaration;
    const [mode, checks] = [this.#mode, this.#checks];
    if (mode === 'packed' && before.length > 0) {
      throw new Skip('--stream packed leaves no room for runBeforeEveryIteration between its calls.');
    }
    const tools = instruments.toolsFor(settings.cacheFlushBytes);
    const cold = !settings.hot && mode !== 'packed';
    const runner = new BatchRunner(tools, { call, before, mode, cold, parts: this.#state.counts.parts });
    const hooks = { checks, resets: checks.length > 0 ? resets : [] };
    const verifier = new Verifier(instruments.watch, runner, hooks, () => instruments.tracer.trace(this.subject.id));
    const clocked = instruments.clockGuard?.guard(async (calls) => ({
      times: await runner.run(calls),
      reading: runner.reading,
    }));
    return (this.#series = { tools, runner, verifier, clocked, stage: 'new', usedGpu: false });
  }
}
