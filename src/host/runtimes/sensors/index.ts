import type { Identity } from '../../../protocol/identity.js';
import type { Sensors } from '../../../protocol/sensors.js';
import { nvidiaSensors } from './nvidia-smi.js';
import { pinnedCard } from './pinned-card.js';
import { sysfsSensors } from './sysfs.js';

/** What this machine knows of one of its GPUs. `root` is that of its file system. */
export async function findSensors(adapter: Identity, root = '/'): Promise<Sensors> {
  if (adapter.isSoftware) return {};
  const fromSmi =
    adapter.vendor === 'nvidia'
      ? await nvidiaSensors(adapter.name, pinnedCard(root)).catch(() => undefined)
      : undefined;
  return fromSmi ?? sysfsSensors(adapter, root);
}
