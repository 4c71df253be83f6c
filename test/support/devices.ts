import { requestFullDevice, startDawn } from '../../src/runtimes/node/dawn.js';

const adapter = async () => (await startDawn()).requestAdapter({ powerPreference: 'high-performance' });

/** A device that tells the library something else of itself. */
export function disguised(device, { info = {}, limits = {} }) {
  const over = (real, changes) => new Proxy({}, { get: (_, key) => (key in changes ? changes[key] : real[key]) });
  return Object.defineProperties(device, {
    adapterInfo: { value: over(device.adapterInfo, info) },
    limits: { value: over(device.limits, limits) },
  });
}

/** What a page gets without asking, in a browser that has no immediates. */
export async function plainDevice() {
  return disguised(await (await adapter()).requestDevice(), { limits: { maxImmediateSize: undefined } });
}

export async function deviceLike(info) {
  return disguised(await requestFullDevice(await adapter()), { info });
}
