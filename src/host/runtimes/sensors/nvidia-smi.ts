import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { type Sensors, THROTTLE_CAUSES, type ThrottleCause } from '../../../protocol/sensors.js';
import { nameKey, readingIn } from '../driver-text.js';

const FORMAT = '--format=csv,noheader,nounits';
const PERIOD_MS = 100;
const STALE_MS = 10_000;
/** NVML's clock event reasons, by software and by hardware. Its plain "HW slowdown" is also set by any change of clock. */
const CAUSE_BITS: Readonly<Record<ThrottleCause, number>> = { power: 0x04 | 0x80, heat: 0x20 | 0x40 };

/** nvidia-smi's has a longer domain than Linux's, and capitals. */
const addressOf = (busId = ''): string =>
  busId
    .trim()
    .toLowerCase()
    .replace(/^0000(?=\w{4}:)/, '');

export async function nvidiaSensors(name: string, pinned: string | undefined): Promise<Sensors | undefined> {
  const query = '--query-gpu=name,pci.bus_id,memory.total,driver_version,temperature.gpu';
  const { stdout } = await promisify(execFile)('nvidia-smi', [query, FORMAT], { timeout: 20_000 });
  const all = stdout.trim().split(/\r?\n/);
  const named = all.filter((line) => nameKey(line.split(',')[0] ?? '') === nameKey(name));
  const chosen = named.filter((line) => addressOf(line.split(',')[1]) === pinned);
  const matches = all.length === 1 ? all : chosen.length > 0 ? chosen : named;
  if (!matches[0]) return undefined;
  const [, pciBusId = '', mebibytes, version = '', temperature] = matches[0].split(/,\s*/);
  const memory = readingIn(mebibytes);
  const memoryBytes = memory && memory * 2 ** 20;
  // WebGPU does not say which of several equal cards it drives.
  if (matches.length > 1) return { memoryBytes };
  const facts = { memoryBytes, pciBusId: addressOf(pciBusId) };
  const first = readingIn(temperature);
  if (first === undefined) return facts;
  const feed = new Feed(pciBusId, first);
  return {
    ...facts,
    thermometer: { name: 'nvidia-smi', version, type: 'gpu', read: () => feed.celsius(), close: () => feed.close() },
    throttleLog: feed,
  };
}

/** One nvidia-smi reports for the whole run, from the first reading on: starting one takes longer than a quick row. */
class Feed {
  #reporter: ChildProcess | undefined;
  #reportedAt = 0;
  readonly #seenAt = { power: -Infinity, heat: -Infinity };

  constructor(
    private readonly pciBusId: string,
    private latestCelsius: number,
  ) {}

  celsius(): number | undefined {
    this.#reporter ??= this.#start();
    return performance.now() - this.#reportedAt < STALE_MS ? this.latestCelsius : undefined;
  }

  causesSince(time: number): ThrottleCause[] {
    return THROTTLE_CAUSES.filter((cause) => this.#seenAt[cause] >= time);
  }

  async catchUp(time: number): Promise<void> {
    while (this.#reportedAt < time && performance.now() < time + 3 * PERIOD_MS) await sleep(2);
  }

  close(): void {
    this.#reporter?.kill();
  }

  #start(): ChildProcess {
    // Older drivers know the reasons only by this name, and newer ones keep it.
    const query = '--query-gpu=temperature.gpu,clocks_throttle_reasons.active';
    const args = ['-i', this.pciBusId, query, FORMAT, '-lms', String(PERIOD_MS)];
    const child = spawn('nvidia-smi', args, { stdio: ['ignore', 'pipe', 'ignore'] }).on('error', () => {});
    createInterface(child.stdout).on('line', (line) => this.#take(line));
    this.#reportedAt = performance.now();
    return child;
  }

  #take(line: string): void {
    const [temperature, reasons] = line.split(',');
    const celsius = readingIn(temperature);
    if (celsius === undefined) return;
    [this.latestCelsius, this.#reportedAt] = [celsius, performance.now()];
    for (const cause of THROTTLE_CAUSES) {
      if (Number(reasons) & CAUSE_BITS[cause]) this.#seenAt[cause] = this.#reportedAt;
    }
  }
}
