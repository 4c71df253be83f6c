import type { DeviceRequest } from '../../../protocol/device-request.js';
import type { Runtime } from '../runtime.js';
import { allAdapters, findAdapter } from './find-adapter.js';
import { checkToggles } from './toggles.js';

/** Dawn in a child process. `dataDir` may hold a software driver. */
export function nodeRuntime(dataDir: string, device: DeviceRequest): Runtime {
  checkToggles(Object.values(device.toggles).flat());
  return {
    start: (adapter, signal) => findAdapter(dataDir, adapter, signal, device),
    adapters: () => allAdapters(dataDir, device),
  };
}
