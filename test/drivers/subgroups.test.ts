import { expect, test } from 'vitest';
import { testDevice } from '../../primitives/test/support/gpu.js';

const width = process.env.LP_NATIVE_VECTOR_WIDTH;

test.runIf(width)('kernels on lavapipe run at the subgroup size that the project names', async () => {
  const device = await testDevice();
  const code = `
    enable subgroups;
    @group(0) @binding(0) var<storage, read_write> lanes: u32;
    @compute @workgroup_size(64) fn main() { lanes = subgroupAdd(1u); }`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const host = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const layout = pipeline.getBindGroupLayout(0);
  pass.setBindGroup(0, device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer } }] }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, host);
  device.queue.submit([encoder.finish()]);
  await host.mapAsync(GPUMapMode.READ);
  expect(new Uint32Array(host.getMappedRange())[0]).toBe(Number(width) / 32);
});
