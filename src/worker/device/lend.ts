import type { DeviceWatch } from '../guards/device-watch.js';
import { patch } from '../guards/patch.js';

/** From here on, whoever asks this `gpu` for a device gets the watched one. */
export function lendDevice(gpu: GPU, watch: DeviceWatch): void {
  const { device } = watch;
  const { features, limits, adapterInfo: info } = device;
  const requestDevice = async ({
    requiredFeatures = [],
    requiredLimits = {},
  }: GPUDeviceDescriptor = {}): Promise<GPUDevice> => {
    const lacked = [...requiredFeatures].find((feature) => !features.has(String(feature)));
    if (lacked) throw new TypeError(`requestDevice() asks for the feature "${lacked}", which this run's device lacks.`);
    for (const [name, wanted] of Object.entries(requiredLimits)) {
      const limit: unknown = Reflect.get(limits, name);
      if (
        typeof limit !== 'number' ||
        wanted === undefined ||
        (name.startsWith('min') ? wanted >= limit : wanted <= limit)
      )
        continue;
      throw new RangeError(`requestDevice() asks for a ${name} of ${wanted}, and this run's device has ${limit}.`);
    }
    watch.isLent = true;
    return device;
  };
  // The second line is what libraries knew before WebGPU settled.
  const adapter = {
    features,
    limits,
    info,
    requestDevice,
    isFallbackAdapter: info.isFallbackAdapter,
    requestAdapterInfo: async () => info,
  };
  patch(gpu, 'requestAdapter', () => async () => adapter as unknown as GPUAdapter);
}
