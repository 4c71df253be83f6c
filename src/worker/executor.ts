import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import { show } from '../../primitives/src/support/show.js';
import type { Benchmark } from '../api/benchmark.js';
import type { Matrix } from '../api/matrix.js';
import { type Plugin, type Registry, requirePluginKeys } from '../api/plugin.js';
import { UsageError } from '../base/errors.js';
import type { Result } from '../results/model.js';
import { barePlatform, type Platform } from './platform.js';
import type { ExecutorOptions } from './run-in-process.js';

export type { ExecutorOptions };

/**
 * Measures benchmarks on a program's own device, with no command line. There is no child process here, so `timeout`
 * has no effect, and a crash or a lost device is the program's own.
 */
export class Executor {
  readonly #queued: ((registry: Registry) => void)[] = [];
  readonly #plugins: Plugin[] = [];
  #isRunning = false;

  constructor(
    private readonly device: GPUDevice,
    private readonly options: ExecutorOptions = {},
  ) {
    if (typeof options !== 'object')
      throw new TypeError(`Executor takes its options as an object, not ${show(options)}.`);
  }

  queue(benchmark: Benchmark): this;
  queue(benchmark: Benchmark, ...extra: unknown[]): this {
    refuseExtra('executor.queue(benchmark)', extra);
    this.#queued.push((registry) => registry.queue(benchmark));
    return this;
  }

  queueEach<P>(matrix: Matrix<P>, make: (point: P) => Benchmark): this;
  queueEach<P>(matrix: Matrix<P>, make: (point: P) => Benchmark, ...extra: unknown[]): this {
    refuseExtra('executor.queueEach(matrix, make)', extra);
    this.#queued.push((registry) => registry.queueEach(matrix, make));
    return this;
  }

  /** Adds all that a plugin registers. */
  use(plugin: Plugin): this;
  use(plugin: Plugin, ...extra: unknown[]): this {
    refuseExtra('executor.use(plugin)', extra);
    requirePluginKeys(plugin);
    this.#plugins.push(plugin);
    return this;
  }

  /** Gives what `primbench run --json` prints. Until then, nothing else may use the device. */
  run(): Promise<Result>;
  async run(...extra: unknown[]): Promise<Result> {
    refuseExtra('executor.run()', extra);
    if (this.#isRunning) throw new UsageError('This executor is already running. Await the first run().');
    const program: Plugin = { name: 'program', register: (registry) => this.#queued.forEach((add) => add(registry)) };
    this.#isRunning = true;
    try {
      // Every plugin imports this module, and `primbench list` has no use for the measuring code.
      const { runInProcess } = await import('./run-in-process.js');
      return await runInProcess(this.device, await this.platform(), [program, ...this.#plugins], this.options);
    } finally {
      this.#isRunning = false;
    }
  }

  /** @internal */
  protected async platform(): Promise<Platform> {
    return barePlatform;
  }
}
