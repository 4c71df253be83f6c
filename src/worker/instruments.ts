import { forgetPipelines } from '../../primitives/src/support/pipeline-cache.js';
import type { Identity } from '../protocol/identity.js';
import { type Machine, machineOf } from '../protocol/machine.js';
import type { Sensors } from '../protocol/sensors.js';
import { deviceFactsOf } from './device/open.js';
import { ClockGuard } from './guards/clock-guard.js';
import { DeviceWatch } from './guards/device-watch.js';
import type { Tracer } from './guards/tracer.js';
import type { Platform } from './platform.js';
import { CacheFlush } from './timing/cache-flush.js';
import type { Tools } from './timing/modes/mode.js';
import type { ShaderClock } from './timing/shader-clock.js';
import { probeTimer } from './timing/timer-probe.js';
import type { Timestamps } from './timing/timestamps.js';

/** All that the rows on one device share. */
export class Instruments {
  /** Ends once all that rows have begun to compile in the background is done. */
  compiling: Promise<unknown> = Promise.resolve();
  #flush: CacheFlush | undefined;
  #isDamaged = false;

  private constructor(
    readonly watch: DeviceWatch,
    readonly platform: Platform,
    readonly machine: Machine,
    readonly sensors: Sensors,
    readonly tracer: Tracer,
    readonly timestamps?: Timestamps,
    readonly clock?: ShaderClock,
    readonly clockGuard?: ClockGuard,
  ) {}

  static async open(device: GPUDevice, platform: Platform, identity: Identity): Promise<Instruments> {
    const watch = new DeviceWatch(device);
    watch.errors.open();
    try {
      const finding = platform.findSensors(identity);
      const { info, timestamps, clock } = await probeTimer(watch);
      const isGuarded = clock?.canProbe && !identity.isSoftware;
      const guard = isGuarded
        ? new ClockGuard({ read: (busyMs) => clock.read(busyMs), now: () => performance.now() })
        : undefined;
      await guard?.start();
      const sensors = await finding;
      const machine = machineOf(identity, deviceFactsOf(device, info), sensors, platform.host);
      return new Instruments(watch, platform, machine, sensors, platform.startTracer(), timestamps, clock, guard);
    } catch (error) {
      watch.release();
      await watch.errors.close();
      throw error;
    }
  }

  toolsFor(flushBytes: number): Tools {
    const { watch, timestamps, machine } = this;
    const flush = (): CacheFlush => this.#flushOf(flushBytes);
    return {
      watch,
      timestamps,
      wallStepNs: machine.timer.wallStepNs,
      clock: machine.isSoftware ? undefined : this.clock,
      get flush() {
        return flush();
      },
    };
  }

  /** Made when it is first needed: a worker that only describes its adapter needs none. */
  #flushOf(bytes: number): CacheFlush {
    if (this.#flush?.bytes === bytes) return this.#flush;
    this.#flush?.destroy();
    return (this.#flush = new CacheFlush(this.watch, bytes));
  }

  /** After a device error, whatever was made or cached lately may be invalid. */
  noteDamage(): void {
    this.#isDamaged = true;
    forgetPipelines(this.watch.device);
    this.#flush?.destroy();
    this.#flush = undefined;
  }

  /** Whether any row, a kept or a coming one too, has left damage since this was last asked. */
  takeDamage(): boolean {
    const wasDamaged = this.#isDamaged;
    this.#isDamaged = false;
    return wasDamaged;
  }

  async close(): Promise<void> {
    await this.compiling;
    for (const tool of [this.#flush, this.timestamps, this.clock]) tool?.destroy();
    this.sensors.thermometer?.close?.();
    this.tracer.close();
    this.watch.release();
    await this.watch.errors.close();
  }
}
