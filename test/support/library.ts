import { INCREMENT } from './rows.js';

/** A make-believe WebGPU library on any device. As TensorFlow.js does, it gathers work in an open pass until it is flushed. */
export function lazyLibrary(device, code = INCREMENT) {
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const counter = device.createBuffer({ size: 4, usage: STORAGE | COPY_SRC | COPY_DST });
  const staging = device.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const entries = [{ binding: 0, resource: { buffer: counter } }];
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  let encoder = device.createCommandEncoder();
  let pass;

  const endPass = () => (pass?.end(), (pass = undefined));
  const library = {
    increment() {
      pass ??= encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(1);
    },
    flush() {
      endPass();
      device.queue.submit([encoder.finish()]);
      encoder = device.createCommandEncoder();
    },
    wait: () => device.queue.onSubmittedWorkDone(),
    reset: () => device.queue.writeBuffer(counter, 0, Uint32Array.of(0)),
    async value() {
      endPass();
      encoder.copyBufferToBuffer(counter, 0, staging, 0, 4);
      library.flush();
      await staging.mapAsync(GPUMapMode.READ);
      const [value] = new Uint32Array(staging.getMappedRange());
      staging.unmap();
      return value;
    },
  };
  return library;
}
