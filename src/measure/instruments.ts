import { forgetPipelines } from '../base/pipeline-cache.js';
import { resolveSettings } from '../plan/settings.js';
import { ClockGuard } from './clock-guard.js';
import type { Tools } from './gpu/batch.js';
import { CacheFlush } from './gpu/cache-flush.js';
import { Clock } from './gpu/clock.js';
import { DeviceWatch } from './gpu/device-watch.js';
import { probeTimer } from './gpu/timer-probe.js';
import type { Timestamps } from './gpu/timestamps.js';
import { type Machine, machineOf } from './machine.js';
import type { Platform } from './platform.js';
import type { Sensors } from './sensors.js';
import type { Tracer } from './tracer.js';

/** All that the rows on one device share. */
export class Instruments implements Tools {
  /** Whether a row may have left something broken or running behind, so that a fresh worker is safer. */
  isTainted = false;
  #flush: CacheFlush | undefined;

  private constructor(
    readonly watch: DeviceWatch,
    readonly machine: Machine,
    readonly sensors: Sensors,
    readonly tracer: Tracer,
    readonly timestamps?: Timestamps,
    readonly clock?: Clock,
    readonly clockGuard?: ClockGuard,
  ) {}

  static async open(device: GPUDevice, platform: Platform, name: string): Promise<Instruments> {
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
      const machine = machineOf(device, name, info, sensors, platform.host);
      return new Instruments(watch, machine, sensors, platform.startTracer(), timestamps, clock, guard);
    } catch (error) {
      watch.release();
      await watch.errors.close();
      throw error;
    }
  }

  /** Made when it is first needed: a worker that only describes its adapter needs none. */
  get flush(): CacheFlush {
    return (this.#flush ??= new CacheFlush(this.watch, resolveSettings({}, {}, this.machine).cacheFlushBytes));
  }

  /** After a device error, whatever was made or cached lately may be invalid. */
  taint(): void {
    this.isTainted = true;
    forgetPipelines(this.watch.device);
    this.#flush?.destroy();
    this.#flush = undefined;
  }

  async close(): Promise<void> {
    for (const tool of [this.#flush, this.timestamps, this.clock]) tool?.destroy();
    this.sensors.thermometer?.close?.();
    this.tracer.close();
    this.watch.release();
    await this.watch.errors.close();
  }
}
