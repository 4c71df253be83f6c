import { BatchRunner, type Tools } from './gpu/batch.js';
import { Skip } from './gpu/errors.js';
import heatSource from './gpu/heat.wgsl';
import { kernelOf } from './gpu/kernels.js';
import type { Thermometer, ThrottleLog } from './sensors.js';
import type { DeviceWatch } from './gpu/device-watch.js';
import { messageOf } from '../base/errors.js';
import { CheckFailure } from './ending.js';
import type { ClockGuard } from './clock-guard.js';
import type { Measurement } from './figures.js';
import { measure, type Progress } from './loop.js';
import type { Job } from './row-state.js';
import type { Settings } from '../plan/settings.js';
import { holdTemperature } from './temperature.js';
import { throttlingDuring } from './throttling.js';

export interface Instruments extends Tools {
  readonly guard?: ClockGuard;
  readonly thermometer?: Thermometer;
  readonly throttleLog?: ThrottleLog;
  readonly report?: (progress: Progress) => void;
}

/** What `state.run` does: check, measure, and check again. */
export async function perform(job: Job, settings: Settings, instruments: Instruments): Promise<Measurement> {
  const { watch, guard, thermometer, throttleLog, report } = instruments;
  const mode = job.sync ? 'sync' : settings.stream;
  if (mode === 'packed' && job.before) {
    throw new Skip('--stream packed leaves no room for runBeforeEveryIteration between its calls.');
  }
  watch.stream.submitEarly();
  await watch.errors.check();

  const runner = new BatchRunner(instruments, { ...job, mode, cold: !settings.hot && mode !== 'packed' });
  const test = settings.verify ? job.test : undefined;
  const gate = temperatureGate(instruments, settings);
  await gate?.();
  // Either way one call comes first and is not counted: it pays for compiling and for zeroing new buffers.
  await (test ? verify(watch, runner, test, 'before') : runner.run(1));

  const start = thermometer?.read();
  const guarded = guard?.guard(async (calls) => ({ times: await runner.run(calls), reading: runner.reading }));
  const rig = guarded ?? { batch: (calls: number) => runner.run(calls), now: () => performance.now() };
  const began = performance.now();
  const timing = await measure({ ...rig, gate, report }, settings);
  const span = [began, performance.now()] as const;
  const end = thermometer?.read();
  if (test) await verify(watch, runner, test, 'after');
  const [cause, ...others] = throttleLog ? await throttlingDuring(throttleLog, span, settings.retryThrottled > 0) : [];
  return {
    ...timing,
    stream: mode,
    timer: runner.timer,
    verified: test !== undefined,
    gpu_clock: guarded?.summary(),
    ...(cause && { throttled: [cause, ...others] }),
    ...(start !== undefined && end !== undefined && { gpu_temp_celsius: { start, end } }),
  };
}

async function verify(
  { stream, errors }: DeviceWatch,
  runner: BatchRunner,
  { check, reset }: NonNullable<Job['test']>,
  when: 'before' | 'after',
): Promise<void> {
  await reset?.(stream);
  await runner.run(1);
  try {
    if ((await check()) === false) throw new Error('it returned false');
  } catch (error) {
    if (error instanceof Skip) throw error;
    const subject = when === 'before' ? 'The check failed' : 'The check passed at first, but failed after measuring';
    throw new CheckFailure(`${subject}: ${messageOf(error)}`);
  } finally {
    // A check whose own work was rejected proves nothing, and the rejection is the better explanation.
    stream.submitEarly();
    await errors.check();
  }
}

function temperatureGate({ watch, thermometer }: Instruments, settings: Settings): (() => Promise<void>) | undefined {
  if (!settings.temperatureGate || !thermometer) return undefined;
  const heat = async (): Promise<void> => {
    const sink = watch.createOwnBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
    watch.stream.dispatch(kernelOf(watch.device, heatSource), [sink], 8192);
    await watch.finish();
    sink.destroy();
  };
  return () => holdTemperature({ read: thermometer.read, heat }, settings);
}
