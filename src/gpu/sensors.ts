import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

export interface Thermometer {
  readonly name: string;
  readonly version: string;
  readonly type: string;
  /** Degrees Celsius, at once. Undefined if the sensor has stopped answering. */
  read(): number | undefined;
  close?(): void;
}

/** What the system knows about a GPU, and WebGPU does not. Any part may be missing. */
export interface Sensors {
  readonly pciBusId?: string;
  readonly memoryBytes?: number;
  readonly thermometer?: Thermometer;
}

const PCI_VENDORS: Readonly<Record<string, string>> = { amd: '0x1002', intel: '0x8086', nvidia: '0x10de' };
const SMI_FORMAT = '--format=csv,noheader,nounits';
const SMI_PERIOD_MS = 500;
const STALE_MS = 10_000;

/** Letters and digits alone, since each API spells a GPU's name in its own way. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}

export async function findSensors(vendor: string, name: string, drmFolder = '/sys/class/drm'): Promise<Sensors> {
  const fromSmi = vendor === 'nvidia' ? await nvidiaSensors(name).catch(() => undefined) : undefined;
  return fromSmi ?? sysfsSensors(vendor, drmFolder);
}

function numberIn(text: string | undefined): number | undefined {
  const value = Number.parseFloat(text ?? '');
  return Number.isFinite(value) ? value : undefined;
}

async function nvidiaSensors(name: string): Promise<Sensors | undefined> {
  const query = '--query-gpu=name,pci.bus_id,memory.total,driver_version,temperature.gpu';
  const { stdout } = await promisify(execFile)('nvidia-smi', [query, SMI_FORMAT], { timeout: 20_000 });
  const all = stdout.trim().split(/\r?\n/);
  const named = all.filter((line) => nameKey(line.split(',')[0] ?? '') === nameKey(name));
  const matches = all.length === 1 ? all : named;
  if (!matches[0]) return undefined;
  const [, pciBusId = '', mebibytes, version = '', temperature] = matches[0].split(/,\s*/);
  const memory = numberIn(mebibytes);
  const memoryBytes = memory && memory * 2 ** 20;
  // WebGPU does not say which of several equal cards it drives.
  if (matches.length > 1) return { memoryBytes };
  const first = numberIn(temperature);
  return {
    memoryBytes,
    pciBusId: pciBusId.toLowerCase().replace(/^0000(?=\w{4}:)/, ''),
    ...(first !== undefined && {
      thermometer: { name: 'nvidia-smi', version, type: 'gpu', ...follow(pciBusId, first) },
    }),
  };
}

/** One nvidia-smi reports for the whole run, from the first reading on: starting one takes longer than a quick row. */
function follow(pciBusId: string, first: number): Pick<Thermometer, 'read' | 'close'> {
  let latest = { celsius: first, at: performance.now() };
  let reporter: ChildProcess | undefined;
  const start = (): ChildProcess => {
    const args = ['-i', pciBusId, '--query-gpu=temperature.gpu', SMI_FORMAT, '-lms', String(SMI_PERIOD_MS)];
    const child = spawn('nvidia-smi', args, { stdio: ['ignore', 'pipe', 'ignore'] }).on('error', () => {});
    createInterface(child.stdout).on('line', (line) => {
      const celsius = numberIn(line);
      if (celsius !== undefined) latest = { celsius, at: performance.now() };
    });
    latest.at = performance.now();
    return child;
  };
  return {
    read: () => {
      reporter ??= start();
      return performance.now() - latest.at < STALE_MS ? latest.celsius : undefined;
    },
    close: () => void reporter?.kill(),
  };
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
    const millidegrees = numberIn(textOf(`${sensor}_input`));
    return millidegrees && Math.round(millidegrees / 1000);
  };
  const thermometer = { name: 'hwmon', version: '', type: textOf(`${sensor}_label`) ?? 'gpu', read };
  const memoryBytes = numberIn(textOf(join(card, 'mem_info_vram_total')));
  return {
    pciBusId: basename(realpathSync(card)),
    // An integrated GPU reports only a small reserve, and draws on the host's memory.
    ...(memoryBytes !== undefined && memoryBytes > 2 ** 31 && { memoryBytes }),
    ...(read() !== undefined && { thermometer }),
  };
}
