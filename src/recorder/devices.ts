import type { Capture } from '../protocol/capture.js';
import { identityOf, infoOf } from '../protocol/identity.js';
import { wrap } from './patch.js';

export interface Device extends Pick<Capture, 'adapter' | 'features' | 'limits'> {
  /** The first error that the program did not handle, from which later ones tend to follow. */
  firstError?: string;
}

const WISHES: readonly GPURequestAdapterOptions[] = [
  { powerPreference: 'high-performance' },
  { powerPreference: 'low-power' },
  { forceFallbackAdapter: true },
];

/** Gives the program the adapter of this name, and tells of each device that it makes. */
export function wrapDevices(
  wanted: string,
  waitFor: <T>(work: Promise<T>) => Promise<T>,
  found: (device: GPUDevice, facts: Device) => void,
): void {
  const nameOf = ({ info }: GPUAdapter): string => identityOf(infoOf(info)).name;
  type Request = [GPURequestAdapterOptions?];
  wrap<GPU, Request, Promise<GPUAdapter | null>>('GPU', 'requestAdapter', async (_, [options], request) => {
    for (const wish of WISHES) {
      const adapter = await waitFor(request({ ...options, ...wish }));
      if (adapter && nameOf(adapter) === wanted) return adapter;
    }
    return request(options ?? {});
  });
  wrap<GPUAdapter, [GPUDeviceDescriptor?], Promise<GPUDevice>>(
    'GPUAdapter',
    'requestDevice',
    async (adapter, args, request) => {
      const asked = Object.entries(args[0]?.requiredLimits ?? {}).filter(([, value]) => value !== undefined);
      const device = await waitFor(request(...args));
      const { name, vendor, architecture, driver } = identityOf(infoOf(adapter.info));
      const facts: Device = {
        adapter: { name, vendor, architecture, driver },
        features: [...device.features].sort(),
        limits: Object.fromEntries(asked.map(([limit, value]) => [limit, Number(value)])),
      };
      device.addEventListener('uncapturederror', ({ error }) => (facts.firstError ??= error.message));
      found(device, facts);
      return device;
    },
  );
}
