import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { nvidiaSensors } from './nvidia-smi.js';
import { readingIn } from './driver-text.js';
import type { Sensors } from '../../measure/sensors.js';

const PCI_VENDORS: Readonly<Record<string, string>> = { amd: '0x1002', intel: '0x8086', nvidia: '0x10de' };

export async function findSensors(vendor: string, name: string, drmFolder = '/sys/class/drm'): Promise<Sensors> {
  const fromSmi = vendor === 'nvidia' ? await nvidiaSensors(name).catch(() => undefined) : undefined;
  return fromSmi ?? sysfsSensors(vendor, drmFolder);
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined; // A sleeping card refuses to be read.
  }
}

function sysfsSensors(vendor: string, drmFolder: string): Sensors {
  const entries = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);
  const [card, ...others] = entries(drmFolder)
    .filter((name) => /^card\d+$/.test(name))
    .map((name) => join(drmFolder, name, 'device'))
    .filter((folder) => vendor in PCI_VENDORS && textOf(join(folder, 'vendor')) === PCI_VENDORS[vendor]);
  if (!card || others.length > 0) return {};

  const sensor = join(card, 'hwmon', entries(join(card, 'hwmon'))[0] ?? '', 'temp1');
  const read = (): number | undefined => {
    const millidegrees = readingIn(textOf(`${sensor}_input`));
    return millidegrees && Math.round(millidegrees / 1000);
  };
  const thermometer = { name: 'hwmon', version: '', type: textOf(`${sensor}_label`) ?? 'gpu', read };
  const memoryBytes = readingIn(textOf(join(card, 'mem_info_vram_total')));
  return {
    pciBusId: basename(realpathSync(card)),
    // An integrated GPU reports only a small reserve, and draws on the host's memory.
    ...(memoryBytes !== undefined && memoryBytes > 2 ** 31 && { memoryBytes }),
    ...(read() !== undefined && { thermometer }),
  };
}
