import { freshAdapter, freshDevice } from './gpu.js';

/** A device that tells the library something else of itself. */
export function disguised(device, { info = {}, limits = {} }) {
  const over = (real, changes) => new Proxy({}, { get: (_, key) => (key in changes ? changes[key] : real[key]) });
  return Object.defineProperties(device, {
    adapterInfo: { value: over(device.adapterInfo, info), configurable: true },
    limits: { value: over(device.limits, limits) },
  });
}

/** What a page gets without asking, in a browser that has no immediates. */
export async function plainDevice() {
  return disguised(await (await freshAdapter()).requestDevice(), { limits: { maxImmediateSize: undefined } });
}

export async function deviceLike(info) {
  return disguised(await freshDevice(), { info });
}

const OF_DEVICE = [
  'createBuffer',
  'createBindGroup',
  'createShaderModule',
  'createComputePipeline',
  'createComputePipelineAsync',
];

/** Gives `work` a stream and submits it. Says how often the work called some of WebGPU's methods. */
export async function callsOn(device, work) {
  const counts = {};
  function count(target, name, after = (result) => result) {
    const original = target[name].bind(target);
    counts[name] ??= 0;
    Object.defineProperty(target, name, {
      configurable: true,
      value: (...args) => (counts[name]++, after(original(...args))),
    });
    return target;
  }
  const encoder = count(device.createCommandEncoder(), 'clearBuffer');
  count(encoder, 'beginComputePass', (pass) => count(pass, 'dispatchWorkgroups'));
  const own = Object.getOwnPropertyDescriptors(device);
  for (const name of OF_DEVICE) count(device, name);
  await work({ encoder });
  for (const name of OF_DEVICE) Reflect.deleteProperty(device, name);
  Object.defineProperties(device, own);
  device.queue.submit([encoder.finish()]);
  return { dispatchWorkgroups: 0, ...counts };
}

/** Keeps what compiles in the background from finishing, until `release`. */
export function holdCompiles(device) {
  const compile = device.createComputePipelineAsync;
  const waiting = [];
  const value = (descriptor) =>
    new Promise((resolve) => waiting.push(async () => resolve(await compile.call(device, descriptor))));
  Object.defineProperty(device, 'createComputePipelineAsync', { configurable: true, value });
  return {
    waiting,
    async release() {
      Object.defineProperty(device, 'createComputePipelineAsync', { configurable: true, value: compile });
      await Promise.all(waiting.map((finish) => finish()));
      await new Promise(setImmediate);
    },
  };
}

/** Lets `edit` change the WGSL of each of the device's shaders. */
export function edited(device, edit) {
  const create = device.createShaderModule.bind(device);
  const value = (shader) => create({ ...shader, code: edit(shader.code) });
  return Object.defineProperty(device, 'createShaderModule', { configurable: true, value });
}
