import { infoOf } from '../../protocol/identity.js';

const WISHES: readonly GPURequestAdapterOptions[] = [
  { powerPreference: 'high-performance' },
  { powerPreference: 'low-power' },
  { forceFallbackAdapter: true },
];

/** WebGPU cannot list adapters, so these are the different ones that it grants. With none, `problem` says why. */
export async function findAdapters(): Promise<{ adapters: GPUAdapter[]; problem?: string }> {
  if (globalThis.isSecureContext === false) {
    return { adapters: [], problem: 'WebGPU needs HTTPS or localhost, and this page came from neither.' };
  }
  if (!navigator.gpu) {
    const problem =
      'This browser has no WebGPU, or has it turned off. Chrome 113, Firefox 141 and Safari 26 have it on most systems.';
    return { adapters: [], problem };
  }
  const distinct = new Map<string, GPUAdapter>();
  for (const wish of WISHES) {
    const adapter = await navigator.gpu.requestAdapter(wish).catch(() => null);
    const key = adapter && JSON.stringify(infoOf(adapter.info));
    if (adapter && key && !distinct.has(key)) distinct.set(key, adapter);
  }
  const problem =
    'WebGPU is there, but grants no adapter. The GPU or its driver may be blocked, or may have just crashed.';
  return { adapters: [...distinct.values()], ...(distinct.size === 0 && { problem }) };
}
