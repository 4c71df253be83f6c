import { show } from '../base/show.js';
import { Skip } from './gpu/errors.js';
import { kernelOf } from './gpu/kernels.js';
import { bufferWith } from './gpu/stream.js';
import type { DeviceWatch } from './gpu/device-watch.js';
import { roundUp } from '../base/round-up.js';
import { type Figures, Misuse } from './ending.js';
import type { Params } from '../api/params.js';
import { figuresOf, type Measurement } from './figures.js';
import type { Settings } from '../plan/settings.js';
import type { State, StreamCallback } from '../api/state.js';

/** What a benchmark asks to have measured. */
export interface Job {
  readonly call: StreamCallback;
  readonly sync: boolean;
  readonly before?: StreamCallback;
  readonly test?: { readonly check: () => unknown; readonly reset?: StreamCallback };
}

/** The `State` of one row, and the books on how the benchmark used it. */
export class RowState {
  #items: number | undefined;
  #bytesRead = 0;
  #bytesWritten = 0;
  #hooks: Pick<Job, 'before' | 'test'> = {};
  #running: Promise<void> | undefined;
  #measurement: Measurement | undefined;
  #isOver = false;

  constructor(
    private readonly watch: DeviceWatch,
    private readonly settings: Settings,
    private readonly perform: (job: Job) => Promise<Measurement>,
  ) {}

  /** Its methods are bound, so that a benchmark may take them apart. */
  view(params: Params): State {
    const { watch } = this;
    const { device, stream, ledger } = watch;
    const { size, sizeIsExplicit, seed } = this.settings;
    const { STORAGE, UNIFORM, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = STORAGE | UNIFORM | INDIRECT | COPY_SRC | COPY_DST;
    const skip = (reason: string): never => this.#end(new Skip(String(reason ?? '') || 'The benchmark skipped it.'));
    return {
      ...{ size, sizeIsExplicit, seed, params, device, stream, skip },
      setItems: (count) => this.#setItems(count),
      addReads: (type, count) => void (this.#bytesRead += this.#bytes('addReads', type, count)),
      addWrites: (type, count) => void (this.#bytesWritten += this.#bytes('addWrites', type, count)),
      test: (check, options) => this.#hook('test', { test: { check, reset: options?.reset } }),
      runBeforeEveryIteration: (before) => this.#hook('runBeforeEveryIteration', { before }),
      run: (call, options) => this.#run({ ...this.#hooks, call, sync: options?.sync ?? false }),
      require: (feature) => void (device.features.has(feature) || skip(`The adapter lacks the feature "${feature}".`)),
      requireMemory: (bytes) => watch.requireMemory(bytes),
      keep: (resource) => (ledger.keep(resource), resource),
      buffer: (contents) =>
        typeof contents === 'number'
          ? device.createBuffer({ size: roundUp(contents, 4), usage })
          : bufferWith(device, contents, usage),
      kernel: (code, options) => kernelOf(device, code, options),
      read: (buffer, type, length) => watch.read(buffer, type, length),
    };
  }

  /** The figures, once the benchmark has returned. */
  conclude(): Figures {
    if (this.watch.verdict) throw this.watch.verdict;
    if (!this.#running) this.#misuse('The benchmark never called state.run(). End it with: await state.run(call).');
    if (!this.#measurement) this.#misuse('The benchmark returned before state.run() ended. Put "await" before it.');
    const counts = { items: this.#items ?? 0, bytesRead: this.#bytesRead, bytesWritten: this.#bytesWritten };
    return figuresOf(this.#measurement, counts, this.settings);
  }

  /** Waits out a measurement that the benchmark left behind. The verdict stops it after its current batch. */
  async close(): Promise<void> {
    await this.#running?.catch(() => {});
    this.#isOver = true;
  }

  #end(error: Error): never {
    if (this.#isOver) throw error; // The watch is another row's by now.
    return this.watch.end(error);
  }

  #misuse(message: string): never {
    return this.#end(new Misuse(message));
  }

  #setItems(count: number): void {
    if (this.#items !== undefined) this.#misuse('state.setItems() was called twice. Call it once, with the total.');
    if (count >= 0 && count < 1) this.#end(new Skip(`The size of ${this.settings.size} bytes is below one item.`));
    if (!Number.isSafeInteger(count) || count < 0) {
      this.#misuse(`state.setItems() takes a whole number, not ${show(count)}. Round it with Math.floor.`);
    }
    this.#items = count;
  }

  #bytes(method: string, type: { readonly size: number } | undefined, count: number): number {
    const bytes = Math.round((type?.size ?? Number.NaN) * count);
    if (Number.isSafeInteger(bytes) && bytes >= 0) return bytes;
    return this.#misuse(`state.${method}() takes an element type and a count of 0 or more: ${method}(u32, items).`);
  }

  #hook(method: string, hooks: Pick<Job, 'before' | 'test'>): void {
    if (this.#running) this.#misuse(`state.${method}() came after state.run(). Move it before.`);
    this.#hooks = { ...this.#hooks, ...hooks };
  }

  #run(job: Job): Promise<void> {
    if (this.#isOver) this.#misuse('state.run() was called after the benchmark returned. An "await" is missing.');
    if (this.#running) this.#misuse('state.run() was called twice. Queue one benchmark for each thing to time.');
    if (this.#items === undefined) this.#misuse('state.setItems() is missing. Call it before state.run().');
    if (typeof job.call !== 'function') this.#misuse('state.run() takes a function: state.run((stream) => …).');
    this.#running = this.perform(job).then(
      (measurement) => void (this.#measurement = measurement),
      (error: unknown) => this.#end(error instanceof Error ? error : new Error(String(error))),
    );
    this.#running.catch(() => {}); // Without an await, nobody else hears of a failure.
    return this.#running;
  }
}
