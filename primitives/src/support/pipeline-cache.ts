// A tuning run compiles thousands of variants, and uses each only briefly.
const CAPACITY = 768;
const caches = new WeakMap<GPUDevice, Map<string, unknown>>();

/** What `compile` gave for this key on this device. The key determines the result, and so its type. */
export function cachedPipeline<T extends object>(device: GPUDevice, key: string, compile: () => T): T {
  let cache = caches.get(device);
  if (!cache) caches.set(device, (cache = new Map<string, unknown>()));
  const known = cache.get(key) as T | undefined;
  // Keeping the order costs every call, and matters only as the cache fills.
  if (known && cache.size < CAPACITY / 2) return known;
  const compiled = known ?? compile();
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
