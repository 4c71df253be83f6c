import { forgetPipelines } from '../base/pipeline-cache.js';
import { CacheFlush } from './gpu/cache-flush.js';
import { Clock } from './gpu/clock.js';
import { DeviceError, OutOfMemory, Skip } from './gpu/errors.js';
import type { Platform } from './platform.js';
import type { MeasureOptions } from './measurer.js';
import { probeTimer } from './gpu/timer-probe.js';
import { DeviceWatch } from './gpu/device-watch.js';
import { type Ending, CheckFailure, type FailureCause, type Figures, Misuse } from './ending.js';
import type { Benchmark } from '../api/benchmark.js';
import { ClockGuard } from './clock-guard.js';
import { ceilingSettings, copyBenchmark } from './copy-ceiling.js';
import { machineOf, type Machine } from './machine.js';
import { type Instruments, perform } from './perform.js';
import { reasonOf } from '../base/reason.js';
import { type Job, RowState } from './row-state.js';
import type { Settings } from '../plan/settings.js';

/** Measures benchmarks on one device, one after another. */
export class Session {
  /** Whether a row may have left something broken or running behind, so that a fresh process is safer. */
  isTainted = false;
  #flush: CacheFlush | undefined;

  private constructor(
    readonly machine: Machine,
    private readonly instruments: Omit<Instruments, 'flush' | 'report'>,
  ) {}

  static async open(device: GPUDevice, platform: Platform, name = device.adapterInfo.device): Promise<Session> {
    const { vendor, isFallbackAdapter } = device.adapterInfo;
    const watch = new DeviceWatch(device);
    watch.errors.open();
    try {
      const finding = platform.findSensors(isFallbackAdapter ? '' : vendor, name);
      const { info, timestamps } = await probeTimer(watch);
      const clock = timestamps && !isFallbackAdapter ? new Clock(watch, timestamps) : undefined;
      const guard = clock && new ClockGuard({ read: (busyMs) => clock.read(busyMs), now: () => performance.now() });
      await guard?.start();
      const sensors = await finding;
      const { thermometer, throttleLog } = sensors;
      const instruments = { watch, timestamps, clock, guard, thermometer, throttleLog };
      return new Session(machineOf(device, name, info, sensors, platform.host), instruments);
    } catch (error) {
      watch.release();
      throw error;
    } finally {
      await watch.errors.close();
    }
  }

  /** Never throws: whatever the benchmark does becomes the attempt. */
  async measure(
    { benchmark }: { id?: string; benchmark: Benchmark },
    settings: Settings,
    { params = {}, onProgress: report }: MeasureOptions = {},
  ): Promise<Ending> {
    const { watch } = this.instruments;
    let resets = false;
    const performJob = async (job: Job): ReturnType<typeof perform> => {
      resets = job.test?.reset !== undefined;
      return perform(job, settings, { ...this.instruments, flush: this.#flushOf(settings.cacheFlushBytes), report });
    };
    const row = new RowState(watch, settings, performJob);
    watch.ledger.limit = settings.maxMemory;
    watch.errors.open();

    let figures: Figures | undefined;
    let thrown: Error | undefined;
    try {
      await benchmark.run(row.view(params));
      figures = row.conclude();
    } catch (error) {
      thrown = error instanceof Error ? error : new Error(String(error));
    }
    const verdict = watch.verdict;
    watch.verdict ??= thrown;
    await row.close();
    await watch.clear().catch(() => {}); // It fails only on a lost device, which the scopes report.
    const deviceError = await watch.errors.close();

    // Rejected work and a lost device surface as vague exceptions, so the device's own account comes before those.
    const isDecided = [Skip, DeviceError, Misuse].some((kind) => verdict instanceof kind);
    const error = isDecided ? verdict : (deviceError ?? verdict ?? thrown);
    if (deviceError || error instanceof DeviceError || error instanceof Misuse) this.#taint();
    if (figures && !error)
      return {
        status: 'measured',
        figures,
        resets,
        doubts:
          figures.verified && !resets
            ? [
                'has a check without a reset, which a call that does nothing may pass. Use state.test(check, { reset }).',
              ]
            : [],
      };
    return isSkip(error)
      ? { status: 'skipped', reason: reasonOf(error) }
      : { status: 'failed', reason: reasonOf(error), cause: causeOf(error) };
  }

  copyCeiling(): Promise<Ending> {
    return this.measure({ benchmark: copyBenchmark }, ceilingSettings(this.machine));
  }

  async close(): Promise<void> {
    const { watch, timestamps, clock, thermometer } = this.instruments;
    for (const tool of [this.#flush, timestamps, clock]) tool?.destroy();
    thermometer?.close?.();
    watch.release();
  }

  #flushOf(bytes: number): CacheFlush {
    return (this.#flush ??= new CacheFlush(this.instruments.watch, bytes));
  }

  #taint(): void {
    this.isTainted = true;
    forgetPipelines(this.instruments.watch.device);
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
