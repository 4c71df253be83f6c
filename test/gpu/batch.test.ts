import { expect, it } from 'vitest';
import { BatchRunner } from '../../src/gpu/batch.js';
import { CacheFlush } from '../../src/gpu/cache-flush.js';
import { Clock } from '../../src/gpu/clock.js';
import { kernelOf } from '../../src/gpu/kernels.js';
import { probeTimer } from '../../src/gpu/timer-probe.js';
import { MAX_BRACKETS } from '../../src/gpu/timestamps.js';
import { Workspace } from '../../src/gpu/workspace.js';
import { freshDevice } from '../support/gpu.js';

it('runs and times every call of a batch that needs many submits and more stamps than a query set has', async () => {
  const workspace = new Workspace(await freshDevice());
  const { timestamps } = await probeTimer(workspace);
  const counter = workspace.device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const kernel = kernelOf(
    workspace.device,
    `
    @group(0) @binding(0) var<storage, read_write> counter: u32;
    @compute @workgroup_size(1) fn main() { counter++; }`,
  );
  const call = (stream) => stream.dispatch(kernel, [counter], 1);
  const runner = new BatchRunner(
    { workspace, flush: new CacheFlush(workspace, 0), timestamps, clock: new Clock(workspace, timestamps) },
    {
      mode: 'queued',
      cold: false,
      call,
    },
  );

  const times = [...(await runner.run(10)), ...(await runner.run(MAX_BRACKETS + 5))];
  expect(times.filter((ns) => ns > 0)).toHaveLength(MAX_BRACKETS + 15);
  expect(runner.reading.filter((ns) => ns > 0)).toHaveLength(2);
  expect(await workspace.read(counter, Uint32Array)).toEqual(Uint32Array.of(MAX_BRACKETS + 15));
});
