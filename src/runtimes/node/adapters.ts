import { messageOf } from '../../base/errors.js';
import { nameKey } from './driver-text.js';
import { startDawn } from './dawn.js';

export interface NamedAdapter {
  readonly name: string;
  readonly adapter: GPUAdapter;
}

/** WebGPU cannot list adapters, but Dawn names them all when it is asked for one that does not exist. */
export async function adapterNames(): Promise<string[]> {
  const gpu = await startDawn('no such adapter');
  const refusal = await gpu.requestAdapter().then(() => '', messageOf);
  const listed = [...refusal.matchAll(/backend: '(\w+)', name: '(.*)'/g)].filter(([, backend]) => backend !== 'null');
  return [...new Set(listed.map(([, , name = '']) => name))];
}

/** `choice` is `hardware`, `software` or part of a name. Without one, any hardware wins over software. */
export async function chooseAdapter(names: readonly string[], choice?: string): Promise<NamedAdapter | undefined> {
  const wanted = choice?.toLowerCase() ?? 'hardware';
  const isKind = wanted === 'hardware' || wanted === 'software';
  const matching = names.filter((name) => name.toLowerCase().includes(wanted));
  const exact = matching.filter((name) => name.toLowerCase() === wanted);
  const allowed = isKind ? names : exact.length > 0 ? exact : matching;

  let software: NamedAdapter | undefined;
  for await (const found of adaptersOf(allowed, isKind)) {
    const isSoftware = found.adapter.info.isFallbackAdapter;
    if (!isKind || isSoftware === (wanted === 'software')) return found;
    software ??= found;
  }
  return choice === undefined ? software : undefined;
}

/** Dawn's own favourite comes first, and is usually the only one that has to be asked for. */
async function* adaptersOf(names: readonly string[], favouriteFirst: boolean): AsyncGenerator<NamedAdapter> {
  const request = async (name?: string): Promise<GPUAdapter | null> =>
    (await startDawn(name)).requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  const favourite = favouriteFirst ? await request() : null;
  const device = favourite?.info.device ?? '';
  const favouriteName = names.find((name) => nameKey(name) === nameKey(device)) ?? device;
  if (favourite) yield { name: favouriteName, adapter: favourite };
  for (const name of names.filter((other) => other !== favouriteName)) {
    const adapter = await request(name);
    if (adapter) yield { name, adapter };
  }
}
