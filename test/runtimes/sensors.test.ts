import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { findSensors } from '../../src/runtimes/node/sensors.js';
import { GiB, MiB } from '../../src/index.js';
import { scratchFolder } from '../support/cli.js';

afterEach(() => vi.unstubAllEnvs());

/** Puts an nvidia-smi first on the path that lists these cards, and prints the report when it is left running. */
function withNvidiaSmi(cards, report = '55, 0x0000000000000001') {
  const folder = scratchFolder();
  const script = `#!/bin/sh\necho >> '${folder}/starts'\ncase "$*" in *-lms*) echo '${report}'; exec sleep 30;; *) echo '${cards.join('\n')}';; esac\n`;
  writeFileSync(join(folder, 'nvidia-smi'), script, { mode: 0o755 });
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
  return () => readFileSync(join(folder, 'starts'), 'utf8').length;
}

describe.runIf(process.platform === 'linux')('the sensors', () => {
  const card = (name, bus, temperature = 31) => `${name}, 00000000:${bus}:00.0, 81559, 580.1, ${temperature}`;

  it('of an NVIDIA card come from one nvidia-smi that keeps running', async () => {
    const starts = withNvidiaSmi([card('NVIDIA T4', '01'), card('NVIDIA H100 80GB HBM3', '8D')]);
    const { thermometer, throttleLog, ...facts } = await findSensors('nvidia', 'nvidia-h100-80gb-hbm3');
    expect(facts).toEqual({ memoryBytes: 81_559 * MiB, pciBusId: '0000:8d:00.0' });
    expect(thermometer.read()).toBe(31);
    await expect.poll(thermometer.read, { timeout: 20_000 }).toBe(55);
    expect(throttleLog.causesSince(0)).toEqual([]);
    thermometer.close();
    expect(starts()).toBe(2);
  });

  it.each([
    ['0x0000000000000004', ['power']],
    ['0x0000000000000088', ['power']],
    ['0x0000000000000025', ['power', 'heat']],
    ['0x0000000000000048', ['heat']],
    ['0x000000000000000b', []],
    ['[N/A]', []],
  ])('read the clock event reasons %s as %j', async (reasons, causes) => {
    withNvidiaSmi([card('NVIDIA T4', '01')], `55, ${reasons}`);
    const { thermometer, throttleLog } = await findSensors('nvidia', 'NVIDIA T4');
    const before = performance.now();
    await expect.poll(thermometer.read, { timeout: 20_000 }).toBe(55);
    // No further report comes, and the wait for one must end all the same.
    await throttleLog.catchUp(performance.now());
    thermometer.close();
    expect(throttleLog.causesSince(before)).toEqual(causes);
    expect(throttleLog.causesSince(performance.now())).toEqual([]);
  });

  it('give the memory but no temperature among equal cards', async () => {
    withNvidiaSmi([card('NVIDIA T4', '01'), card('NVIDIA T4', '02')]);
    expect(await findSensors('nvidia', 'NVIDIA T4')).toEqual({ memoryBytes: 81_559 * MiB });
  });

  it('leave out what nvidia-smi does not know', async () => {
    withNvidiaSmi([card('NVIDIA T4', '01', '[N/A]')]);
    expect(await findSensors('nvidia', 'NVIDIA T4')).not.toHaveProperty('thermometer');
  });

  it('of an AMD card come from hwmon', async () => {
    const root = scratchFolder();
    const files = {
      vendor: '0x1002',
      mem_info_vram_total: 16 * GiB,
      'hwmon/hwmon3/temp1_input': 48_600,
      'hwmon/hwmon3/temp1_label': 'edge',
    };
    for (const [name, value] of Object.entries(files)) {
      const path = join(root, '0000:83:00.0', name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `${value}\n`);
    }
    mkdirSync(join(root, 'card1'));
    symlinkSync(join(root, '0000:83:00.0'), join(root, 'card1/device'));
    const { thermometer, ...facts } = await findSensors('amd', 'Radeon', root);
    expect(facts).toEqual({ memoryBytes: 16 * GiB, pciBusId: '0000:83:00.0' });
    expect([thermometer.type, thermometer.read()]).toEqual(['edge', 49]);
  });

  it('may be absent', async () => {
    vi.stubEnv('PATH', scratchFolder());
    expect(await findSensors('nvidia', 'NVIDIA T4', scratchFolder())).toEqual({});
  });
});
