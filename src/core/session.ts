import { forgetPipelines } from '../base/pipeline-cache.js';
import { CacheFlush } from '../gpu/cache-flush.js';
import { Clock } from '../gpu/clock.js';
import { DeviceError, OutOfMemory, Skip } from '../gpu/errors.js';
import { findSensors } from '../gpu/sensors.js';
import { probeTimer } from '../gpu/timer-probe.js';
import { Workspace } from '../gpu/workspace.js';
import { type Attempt, CheckFailure, type FailureCause, type Figures, Misuse } from './attempt.js';
import type { Benchmark, Params } from './benchmark.js';
import { ClockGuard } from './clock-guard.js';
import { ceilingSettings, copyBenchmark } from './copy-ceiling.js';
import { describeMachine, type Machine } from './machine.js';
import type { Progress } from './measure.js';
import { type Instruments, perform } from './perform.js';
import { reasonOf } from './reason.js';
import { type Job, RowState } from './row-state.js';
import type { Settings } from './settings.js';

export interface AttemptOptions {
  readonly params?: Params;
  /** Called between batches. */
  readonly report?: (progress: Progress) => void;
}

/** Measures benchmarks on one device, one after another. */
export class Session {
  /** Whether a row may have left something broken or running behind, so that a fresh process is safer. */
  isTainted = false;
  #flush: CacheFlush | undefined;

  private constructor(
    readonly machine: Machine,
    private readonly instruments: Omit<Instruments, 'flush' | 'report'>,
  ) {}

  static async open(device: GPUDevice, name = device.adapterInfo.device): Promise<Session> {
    const { vendor, isFallbackAdapter } = device.adapterInfo;
    const workspace = new Workspace(device);
    workspace.errors.open();
    try {
      const finding = findSensors(isFallbackAdapter ? '' : vendor, name);
      const { info, timestamps } = await probeTimer(workspace);
      const clock = timestamps && !isFallbackAdapter ? new Clock(workspace, timestamps) : undefined;
      const guard = clock && new ClockGuard({ read: (busyMs) => clock.read(busyMs), now: () => performance.now() });
      await guard?.start();
      const sensors = await finding;
      const { thermometer, throttleLog } = sensors;
      const instruments = { workspace, timestamps, clock, guard, thermometer, throttleLog };
      return new Session(describeMachine(device, name, info, sensors), instruments);
    } catch (error) {
      workspace.release();
      throw error;
    } finally {
      await workspace.errors.close();
    }
  }

  /** Never throws: whatever the benchmark does becomes the attempt. */
  async attempt(
    benchmark: Benchmark,
    settings: Settings,
    { params = {}, report }: AttemptOptions = {},
  ): Promise<Attempt> {
    const { workspace } = this.instruments;
    let resets = false;
    const performJob = async (job: Job): ReturnType<typeof perform> => {
      resets = job.test?.reset !== undefined;
      return perform(job, settings, { ...this.instruments, flush: this.#flushOf(settings.flushBytes), report });
    };
    const row = new RowState(workspace, settings, performJob);
    workspace.ledger.limit = settings.maxMemory;
    workspace.errors.open();

    let figures: Figures | undefined;
    let thrown: Error | undefined;
    try {
      await benchmark.run(row.view(params));
      figures = row.conclude();
    } catch (error) {
      thrown = error instanceof Error ? error : new Error(String(error));
    }
    const verdict = workspace.verdict;
    workspace.verdict ??= thrown;
    await row.close();
    await workspace.clear().catch(() => {}); // It fails only on a lost device, which the scopes report.
    const deviceError = await workspace.errors.close();

    // Rejected work and a lost device surface as vague exceptions, so the device's own account comes before those.
    const isDecided = [Skip, DeviceError, Misuse].some((kind) => verdict instanceof kind);
    const error = isDecided ? verdict : (deviceError ?? verdict ?? thrown);
    if (deviceError || error instanceof DeviceError || error instanceof Misuse) this.#taint();
    if (figures && !error) return { status: 'measured', figures, resets };
    return isSkip(error)
      ? { status: 'skipped', reason: reasonOf(error) }
      : { status: 'failed', reason: reasonOf(error), cause: causeOf(error) };
  }

  copyCeiling(): Promise<Attempt> {
    return this.attempt(copyBenchmark, ceilingSettings(this.machine));
  }

  close(): void {
    const { workspace, timestamps, clock, thermometer } = this.instruments;
    for (const tool of [this.#flush, timestamps, clock]) tool?.destroy();
    thermometer?.close?.();
    workspace.release();
  }

  #flushOf(bytes: number): CacheFlush {
    return (this.#flush ??= new CacheFlush(this.instruments.workspace, bytes));
  }

  #taint(): void {
    this.isTainted = true;
    forgetPipelines(this.instruments.workspace.device);
    this.#flush?.destroy();
    this.#flush = undefined;
  }
}

function isSkip(error: Error | undefined): boolean {
  const hostIsFull = error instanceof RangeError && /allocation failed/i.test(error.message);
  return error instanceof Skip || error instanceof OutOfMemory || hostIsFull;
}

function causeOf(error: Error | undefined): FailureCause {
  if (error instanceof CheckFailure) return 'check';
  if (error instanceof DeviceError) return 'webgpu';
  return error instanceof Misuse ? 'misuse' : 'error';
}
