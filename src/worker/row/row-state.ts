import { roundUp } from '../../../primitives/src/support/round-up.js';
import { show } from '../../../primitives/src/support/show.js';
import { requireOptions, withArity } from '../../api/arguments.js';
import type { Params } from '../../api/params.js';
import type { RunOptions, State, StreamCallback, TestOptions } from '../../api/state.js';
import type { Settings } from '../../plan/settings.js';
import type { Identity } from '../../protocol/identity.js';
import { replayers } from '../../protocol/recording.js';
import { kernelOf } from '../device/kernels.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { Misuse, Skip } from './errors.js';
import type { RowScope } from './row-scope.js';
import { WorkCounts } from './work-counts.js';

/** What a benchmark has handed over by the time that it calls `state.run`. */
export interface Declaration {
  readonly call: StreamCallback;
  /** Where the benchmark chooses it. */
  readonly mode: 'sync' | 'captured' | undefined;
  readonly before: readonly StreamCallback[];
  readonly resets: readonly StreamCallback[];
  readonly checks: readonly (() => unknown)[];
}

const PARAMETERS = {
  setItems: ['count'],
  addReads: ['type', 'count'],
  addWrites: ['type', 'count'],
  addFlops: ['count'],
  counter: ['name', 'value', 'options'],
  test: ['check', 'options'],
  runBeforeEveryIteration: ['callback'],
  run: ['call', 'options'],
  skip: ['reason'],
  require: ['feature'],
  requireMemory: ['bytes'],
  keep: ['resource'],
  output: ['resource'],
  buffer: ['contents'],
  kernel: ['code', 'options'],
  read: ['source', 'type', 'length'],
};

/** Options in a number's place would read no values, or skip no row. */
function amount<T extends number | undefined>(method: 'read' | 'requireMemory', value: T): T {
  if (value === undefined || value === null || value >= 0) return value;
  throw new TypeError(
    `state.${method}() takes a number of 0 or more as its ${PARAMETERS[method].at(-1)}, not ${show(value)}.`,
  );
}

/** The `State` of one row, and the books on how the benchmark used it. */
export class RowState {
  declaration: Declaration | undefined;
  /** Set while the benchmark's own code is at rest in `state.run`, so that only its callbacks can be calling. */
  isMeasuring = false;
  hasReturned = false;
  setUpReadsParams = false;
  readonly counts = new WorkCounts();
  readonly #hooks = { before: [] as StreamCallback[], resets: [] as StreamCallback[], checks: [] as (() => unknown)[] };

  constructor(
    private readonly watch: DeviceWatch,
    private readonly scope: RowScope,
    private readonly settings: Settings,
    public params: Params,
    private readonly adapter: Identity,
  ) {}

  /** Its methods are bound, so that a benchmark may take them apart. `onRun` gives what `state.run` returns. */
  view(onRun: () => Promise<void>): State {
    const { watch, scope, counts } = this;
    const { device, stream, ledger } = watch;
    const { size, sizeIsExplicit, seed } = this.settings;
    const { STORAGE, UNIFORM, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = STORAGE | UNIFORM | INDIRECT | COPY_SRC | COPY_DST;
    const skip = (reason: string): never => scope.end(new Skip(String(reason ?? '') || 'The benchmark skipped it.'));
    const params = (): Params => ((this.setUpReadsParams ||= !this.declaration), this.params);
    const state = withArity<State>('state', PARAMETERS, {
      size,
      sizeIsExplicit,
      seed,
      device,
      stream: stream.forRows,
      skip,
      get params() {
        return params();
      },
      setItems: (count) => this.#setItems(count),
      addReads: (type, count) => this.#addUp('addReads', () => counts.addBytes('addReads', type, count)),
      addWrites: (type, count) => this.#addUp('addWrites', () => counts.addBytes('addWrites', type, count)),
      addFlops: (count) => this.#addUp('addFlops', () => counts.addFlops(count)),
      counter: (name, value, options) => this.#endIf(counts.setCounter(name, value, options)),
      test: (check, options) => this.#test(check, options),
      runBeforeEveryIteration: (hook) => this.#add('runBeforeEveryIteration', this.#hooks.before, hook),
      run: (call, options) => (this.#declare(call, options), onRun()),
      require: (feature) => void (device.features.has(feature) || skip(`The adapter lacks the feature "${feature}".`)),
      requireMemory: (bytes) => watch.requireMemory(amount('requireMemory', bytes)),
      keep: (resource) => (scope.inspection?.isLastUse || ledger.keep(resource), resource),
      output: (resource) => (this.#output(resource), resource),
      buffer: (contents) =>
        typeof contents === 'number'
          ? device.createBuffer({ size: roundUp(contents, 4), usage })
          : watch.bufferWith(contents, usage),
      kernel: (code, options) => {
        requireOptions('state.kernel', options, ['entryPoint', 'constants']);
        return kernelOf(device, code, options);
      },
      read: (buffer, type, length) => watch.read(buffer, type, amount('read', length)),
    });
    const { settings, adapter } = this;
    const row = { state, watch, counts, settings, adapter, isInspected: scope.inspection !== undefined };
    replayers.set(state, async (recording) => (await import('../replay/run.js')).runRecording(row, recording));
    return state;
  }

  #misuse(message: string): never {
    return this.scope.end(new Misuse(message));
  }

  #setItems(count: number): void {
    if (this.counts.items !== undefined)
      this.#misuse('state.setItems() was called twice. Call it once, with the total.');
    if (this.declaration) this.#misuse('state.setItems() came after state.run(). Move it before.');
    if (count >= 0 && count < 1) this.scope.end(new Skip(`The size of ${this.settings.size} bytes is below one item.`));
    if (!Number.isSafeInteger(count) || count < 0) {
      this.#misuse(`state.setItems() takes a whole number, not ${show(count)}. Round it with Math.floor.`);
    }
    this.counts.items = count;
  }

  #output(resource: GPUBuffer | GPUTexture): void {
    if (!['mapAsync', 'createView'].some((method) => method in Object(resource))) {
      this.#misuse(
        `state.output() takes a GPUBuffer or a GPUTexture, not ${show(resource)}. For a vector, give its buffer.`,
      );
    }
    this.scope.inspection?.named.add(resource);
  }

  #addUp(method: string, add: () => Misuse | undefined): void {
    if (this.isMeasuring) {
      this.#misuse(
        `state.${method}() was called in a callback, which runs many times, so the counts would add up. ` +
          "Declare one call's before state.run().",
      );
    }
    this.#endIf(add());
  }

  #endIf(misuse: Misuse | undefined): void {
    if (misuse) this.scope.end(misuse);
  }

  #test(check: () => unknown, given: TestOptions | StreamCallback | undefined): void {
    const options = typeof given === 'function' ? { reset: given } : given;
    requireOptions('state.test', options, ['reset']);
    if (!check) this.#misuse('state.test() takes a function: state.test(async () => …).');
    this.#add('test', this.#hooks.checks, check);
    this.#add('test', this.#hooks.resets, options?.reset);
  }

  #add<T>(method: string, list: T[], callback: T | undefined): void {
    if (this.declaration) this.#misuse(`state.${method}() came after state.run(). Move it before.`);
    if (callback === undefined || callback === null) return;
    if (typeof callback !== 'function') {
      this.#misuse(`state.${method}() was given ${show(callback)} in place of a function. Put "() =>" before it.`);
    }
    list.push(callback);
  }

  #declare(call: StreamCallback, options: RunOptions | undefined): void {
    if (this.hasReturned) this.#misuse('state.run() was called after the benchmark returned. An "await" is missing.');
    if (this.declaration) this.#misuse('state.run() was called twice. Queue one benchmark for each thing to time.');
    if (typeof call !== 'function') this.#misuse('state.run() takes a function: state.run((stream) => …).');
    requireOptions('state.run', options, ['sync', 'captured']);
    const [mode, other] = (['sync', 'captured'] as const).filter((name) => options?.[name]);
    if (other) this.#misuse('state.run() takes sync, for the wall clock, or captured, for GPU time. Choose one.');
    this.declaration = { ...this.#hooks, call, mode };
  }
}
