// A tuning run compiles thousands of variants, and uses each only briefly.
const CAPACITY = 768;
const caches = new WeakMap<GPUDevice, Map<string, unknown>>();

/** What `compile` gave for this key on this device. The key determines the result, and so its type. */
export function cachedPipeline<T extends object>(device: GPUDevice, key: string, compile: () => T): T {
  const cache = caches.get(device) ?? new Map<string, unknown>();
  caches.set(device, cache);
  const compiled = (cache.get(key) as T | undefined) ?? compile();
  // A map keeps the order of insertion, so its first key is the one unused for longest.
  cache.delete(key);
  cache.set(key, compiled);
  if (cache.size > CAPACITY) cache.delete(cache.keys().next().value as string);
  return compiled;
}

/** After a device error any of them may be invalid, and a second use would hide the first cause. */
export function forgetPipelines(device: GPUDevice): void {
  caches.delete(device);
}
