import type { DeviceRequest } from '../../../protocol/device-request.js';

export type Toggles = DeviceRequest['toggles'];

const ROUNDING = 'timestamp_quantization';

// Dawn aborts the process if one of these is garbage-collected.
const instances: GPU[] = [];

/** Dawn rounds timestamps unless it is told not to. */
export function withExactTimestamps({ enabled, disabled }: Toggles = { enabled: [], disabled: [] }): Toggles {
  return { enabled, disabled: [...new Set([...disabled, ROUNDING])].filter((name) => !enabled.includes(name)).sort() };
}

/** As Dawn on Node takes them, and Chrome with two dashes. */
export function toggleFlags({ enabled, disabled }: Toggles): string[] {
  const lists = Object.entries({ enable: enabled, disable: disabled });
  return lists.flatMap(([verb, names]) => (names.length > 0 ? `${verb}-dawn-features=${names.join()}` : []));
}

/** `adapterName` is a name as Dawn lists it. */
export async function startDawn(adapterName?: string, toggles = withExactTimestamps()): Promise<GPU> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const gpu = create([...toggleFlags(toggles), ...(adapterName === undefined ? [] : [`adapter=${adapterName}`])]);
  instances.push(gpu);
  return gpu;
}
