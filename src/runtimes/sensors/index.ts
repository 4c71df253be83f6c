import type { Identity } from '../../measure/identity.js';
import type { Sensors } from '../../measure/sensors.js';
import { nvidiaSensors } from './nvidia-smi.js';
import { sysfsSensors } from './sysfs.js';

/** What this machine knows of one of its GPUs. `root` is that of its file system. */
export async function findSensors(adapter: Identity, root = '/'): Promise<Sensors> {
  const fromSmi = adapter.vendor === 'nvidia' ? await nvidiaSensors(adapter.name).catch(() => undefined) : undefined;
  return fromSmi ?? sysfsSensors(adapter, root);
}
