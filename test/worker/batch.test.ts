import { expect, it, vi } from 'vitest';
import { BEST_KERNELS_ONLY } from '../../primitives/src/support/best-kernels.js';
import { freshDevice } from '../../primitives/test/support/gpu.js';
import { kernelOf } from '../../src/worker/device/kernels.js';
import { DeviceWatch } from '../../src/worker/guards/device-watch.js';
import { BatchRunner } from '../../src/worker/timing/batch-runner.js';
import { CacheFlush } from '../../src/worker/timing/cache-flush.js';
import { ShaderClock } from '../../src/worker/timing/shader-clock.js';
import { probeTimer } from '../../src/worker/timing/timer-probe.js';
import { MAX_BRACKETS } from '../../src/worker/timing/timestamps.js';

it('runs and times every call of a batch that needs many submits and more stamps than a query set has', async () => {
  const watch = new DeviceWatch(await freshDevice());
  watch.errors.open();
  const { timestamps } = await probeTimer(watch);
  const counter = watch.device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const kernel = kernelOf(
    watch.device,
    `
    @group(0) @binding(0) var<storage, read_write> counter: u32;
    @compute @workgroup_size(1) fn main() { counter++; }`,
  );
  const call = (stream) => stream.dispatch(kernel, [counter], 1);
  const runner = new BatchRunner(
    { watch, flush: new CacheFlush(watch, 0), timestamps, clock: new ShaderClock(watch, timestamps) },
    {
      mode: 'queued',
      cold: false,
      call,
      before: [],
    },
  );

  const times = [...(await runner.run(10)), ...(await runner.run(MAX_BRACKETS + 5))];
  expect(times.filter((ns) => ns > 0)).toHaveLength(MAX_BRACKETS + 15);
  expect(runner.reading.filter((ns) => ns > 0)).toHaveLength(2);
  watch.guard.seal = undefined;
  expect(await watch.read(counter, Uint32Array)).toEqual(Uint32Array.of(MAX_BRACKETS + 15));
});

it('spins for longer than the GPU idles in a slow wait, in a batch and when the clock is raised', async () => {
  const watch = new DeviceWatch(await freshDevice());
  watch.errors.open();
  const { timestamps } = await probeTimer(watch);
  const [clock, flush] = [new ShaderClock(watch, timestamps, 11), new CacheFlush(watch, 0)];
  const busy = vi.spyOn(clock, 'recordBusy').mockReturnValue();
  const spunMs = () => busy.mock.calls.splice(0).reduce((sum, [ms]) => sum + ms, 0);

  await clock.read(10);
  expect(spunMs()).toBe(43);
  const call = (stream) => stream.encoder.beginComputePass().end();
  await new BatchRunner({ watch, flush, timestamps, clock }, { mode: 'queued', cold: false, call, before: [] }).run(1);
  expect(spunMs()).toBe(33);
});

it("lets no kernel of the library stand in for the best, until it gives a program's device back", async () => {
  const device = await freshDevice();
  Reflect.deleteProperty(device, BEST_KERNELS_ONLY);
  const watch = new DeviceWatch(device);
  expect(BEST_KERNELS_ONLY in device).toBe(true);
  watch.release();
  expect(BEST_KERNELS_ONLY in device).toBe(false);
});
