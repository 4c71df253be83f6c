import { messageOf } from '../../base/errors.js';
import { KINDS, namesMatching } from '../adapter-choice.js';
import { nameKey } from '../driver-text.js';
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
  const isKind = KINDS.includes(wanted);
  let software: NamedAdapter | undefined;
  for await (const found of adaptersOf(names, isKind ? undefined : namesMatching(names, wanted))) {
    const isSoftware = found.adapter.info.isFallbackAdapter;
    if (!isKind || isSoftware === (wanted === 'software')) return found;
    software ??= found;
  }
  return choice === undefined ? software : undefined;
}

async function request(
  name?: string,
  powerPreference: GPUPowerPreference = 'high-performance',
): Promise<GPUAdapter | null> {
  return (await startDawn(name)).requestAdapter({ powerPreference }).catch(() => null);
}

/** Without `wanted`, Dawn's own favourite comes first, and is usually the only one that has to be asked for. */
async function* adaptersOf(names: readonly string[], wanted?: readonly string[]): AsyncGenerator<NamedAdapter> {
  const nameOf = ({ info }: GPUAdapter): string | undefined =>
    names.find((name) => nameKey(name) === nameKey(info.device));
  const favourite = wanted ? null : await request();
  const favouriteName = favourite && (nameOf(favourite) ?? favourite.info.device);
  if (favourite && favouriteName !== null) yield { name: favouriteName, adapter: favourite };
  for (const name of (wanted ?? names).filter((other) => other !== favouriteName)) {
    // Dawn grants the first adapter whose name holds this one, and the other preference may change their order.
    for (const preference of ['high-performance', 'low-power'] as const) {
      const adapter = await request(name, preference);
      if (!adapter || (nameOf(adapter) ?? name) !== name) continue;
      yield { name, adapter };
      break;
    }
  }
}
