// No driver runs out of memory or fails to compile on request, so this raises such errors into the open scopes.
import { DeviceVector, u32 } from '@primbench/primitives';
import { plainDevice } from './devices.js';

/** A device whose `failNext` lets one later call of a method give an invalid object, and an error of that kind. */
export async function faultyDevice() {
  const device = await plainDevice();
  // What follows from an invalid object is WebGPU's to report, and Dawn would print it.
  device.pushErrorScope('validation');
  const [push, pop, scopes] = [device.pushErrorScope.bind(device), device.popErrorScope.bind(device), []];
  const replace = (name, value) => Object.defineProperty(device, name, { value, configurable: true });
  replace('pushErrorScope', (filter) => (scopes.push({ filter }), push(filter)));
  replace('popErrorScope', () => {
    const { error } = scopes.pop();
    return pop().then((real) => error ?? real);
  });
  function failNext(method, filter, label = '', error = { message: `a made-up ${filter} error` }) {
    const real = device[method].bind(device);
    replace(method, (descriptor) => {
      if (!descriptor.label?.includes(label)) return real(descriptor);
      Reflect.deleteProperty(device, method);
      const scope = scopes.findLast((each) => each.filter === filter);
      if (scope) scope.error ??= error;
      push('validation');
      const invalid = real({ ...descriptor, usage: 0, compute: { ...descriptor.compute, entryPoint: 'none' } });
      void pop();
      return invalid;
    });
  }
  return { device, failNext, vector: (contents) => new DeviceVector(device, u32, contents) };
}
