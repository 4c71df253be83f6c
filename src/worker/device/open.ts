import { type DeviceRequest, FULL_DEVICE, IMPLIED } from '../../protocol/device-request.js';

import type { DeviceFacts, TimerInfo } from '../../protocol/machine.js';

export function deviceFactsOf(device: GPUDevice, timer: TimerInfo): DeviceFacts {
  const { subgroupMinSize = 0, subgroupMaxSize = 0 } = device.adapterInfo;
  const features = [...device.features].sort();
  return { subgroupSizes: [subgroupMinSize, subgroupMaxSize], features, limits: limitsOf(device), timer };
}

function limitsOf({ limits }: GPUAdapter | GPUDevice): Record<string, number> {
  const values: Record<string, number> = {};
  // The limits are getters on the prototype, which only for-in sees.
  for (const name in limits) {
    const value = limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') values[name] = value;
  }
  return values;
}

export function requestDevice(
  adapter: GPUAdapter,
  { limits, without }: DeviceRequest = FULL_DEVICE,
): Promise<GPUDevice> {
  const isWanted = (feature: string): boolean =>
    ![feature, ...(IMPLIED[feature] ?? [])].some((name) => without.includes(name));
  return adapter.requestDevice({
    requiredFeatures: [...adapter.features].filter(isWanted) as GPUFeatureName[],
    requiredLimits: limits === 'adapter' ? limitsOf(adapter) : {},
  });
}
