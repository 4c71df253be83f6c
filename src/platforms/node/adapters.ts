import { messageOf } from '../../base/errors.js';
import { KINDS, namesMatching } from '../../host/runtimes/adapter-choice.js';
import { nameKey } from '../../host/runtimes/driver-text.js';
import { startDawn, type Toggles } from '../../host/runtimes/node/dawn.js';

export interface NamedAdapter {
  readonly name: string;
  readonly adapter: GPUAdapter;
  readonly gpu: GPU;
}

/** WebGPU cannot list adapters, but Dawn names them all when it is asked for one that does not exist. */
export async function adapterNames(): Promise<string[]> {
  const gpu = await startDawn('no such adapter');
  const refusal = await gpu.requestAdapter().then(() => '', messageOf);
  const listed = [...refusal.matchAll(/backend: '(\w+)', name: '(.*)'/g)].filter(([, backend]) => backend !== 'null');
  return [...new Set(listed.map(([, , name = '']) => name))];
}

/** `choice` is `hardware`, `software` or part of a name. Without one, any hardware wins over software. */
export async function chooseAdapter(
  names: readonly string[],
  choice?: string,
  toggles?: Toggles,
): Promise<NamedAdapter | undefined> {
  const wanted = choice?.toLowerCase() ?? 'hardware';
  const isKind = KINDS.includes(wanted);
  let software: NamedAdapter | undefined;
  for await (const found of adaptersOf(names, isKind ? undefined : namesMatching(names, wanted), toggles)) {
    const isSoftware = found.adapter.info.isFallbackAdapter;
    if (!isKind || isSoftware === (wanted === 'software')) return found;
    software ??= found;
  }
  return choice === undefined ? software : undefined;
}

/** Without `wanted`, Dawn's own favourite comes first, and is usually the only one that has to be asked for. */
async function* adaptersOf(
  names: readonly string[],
  wanted: readonly string[] | undefined,
  toggles?: Toggles,
): AsyncGenerator<NamedAdapter> {
  const request = async (
    name?: string,
    powerPreference: GPUPowerPreference = 'high-performance',
  ): Promise<NamedAdapter | undefined> => {
    const gpu = await startDawn(name, toggles);
    const adapter = await gpu.requestAdapter({ powerPreference }).catch(() => null);
    if (!adapter) return undefined;
    const { device } = adapter.info;
    return { gpu, adapter, name: names.find((listed) => nameKey(listed) === nameKey(device)) ?? name ?? device };
  };
  const favourite = wanted ? undefined : await request();
  if (favourite) yield favourite;
  for (const name of (wanted ?? names).filter((other) => other !== favourite?.name)) {
    // Dawn grants the first adapter whose name holds this one, and the other preference may change their order.
    let granted = await request(name);
    if (granted?.name !== name) granted = await request(name, 'low-power');
    if (granted?.name === name) yield granted;
  }
}
