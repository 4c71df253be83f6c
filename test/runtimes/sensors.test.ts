import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { findSensors } from '../../src/host/runtimes/sensors/index.js';
import { GiB, MiB } from '../../src/index.js';
import { factsOf, RelayedSensors, sendReadings } from '../../src/protocol/readings.js';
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

const RADEON = { vendor: '0x1002', mem_info_vram_total: 16 * GiB };

/** The root of a file system that has these cards, each as its files in sysfs, and some other files. */
function systemWith(cards, files = {}) {
  const root = scratchFolder();
  const write = (path, text) => (mkdirSync(dirname(path), { recursive: true }), writeFileSync(path, `${text}\n`));
  for (const [name, text] of Object.entries(files)) write(join(root, name), text);
  for (const [at, [address, own]] of Object.entries(cards).entries()) {
    for (const [name, text] of Object.entries(own)) write(join(root, address, name), text);
    mkdirSync(join(root, `sys/class/drm/card${at}`), { recursive: true });
    symlinkSync(join(root, address), join(root, `sys/class/drm/card${at}/device`));
  }
  return root;
}

describe.runIf(process.platform === 'linux')('the sensors', () => {
  const card = (name, bus, temperature = 31) => `${name}, 00000000:${bus}:00.0, 81559, 580.1, ${temperature}`;

  it('of an NVIDIA card come from one nvidia-smi that keeps running', async () => {
    const starts = withNvidiaSmi([card('NVIDIA T4', '01'), card('NVIDIA H100 80GB HBM3', '8D')]);
    const { thermometer, throttleLog, ...facts } = await findSensors({
      vendor: 'nvidia',
      name: 'nvidia-h100-80gb-hbm3',
      architecture: '',
    });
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
    const { thermometer, throttleLog } = await findSensors({ vendor: 'nvidia', name: 'NVIDIA T4', architecture: '' });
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
    expect(await findSensors({ vendor: 'nvidia', name: 'NVIDIA T4', architecture: '' })).toEqual({
      memoryBytes: 81_559 * MiB,
    });
  });

  it('leave out what nvidia-smi does not know', async () => {
    withNvidiaSmi([card('NVIDIA T4', '01', '[N/A]')]);
    expect(await findSensors({ vendor: 'nvidia', name: 'NVIDIA T4', architecture: '' })).not.toHaveProperty(
      'thermometer',
    );
  });

  it('of an AMD card come from hwmon', async () => {
    const root = systemWith({
      '0000:83:00.0': { ...RADEON, 'hwmon/hwmon3/temp1_input': 48_600, 'hwmon/hwmon3/temp1_label': 'edge' },
    });
    const { thermometer, ...facts } = await findSensors({ vendor: 'amd', name: 'Radeon', architecture: '' }, root);
    expect(facts).toEqual({ memoryBytes: 16 * GiB, pciBusId: '0000:83:00.0' });
    expect([thermometer.type, thermometer.read()]).toEqual(['edge', 49]);
  });

  it('take the first temperature that a card has, whatever its number', async () => {
    const temperatures = {
      'hwmon/hwmon0/temp10_input': 70_000,
      'hwmon/hwmon0/temp2_input': 41_000,
      'hwmon/hwmon0/temp2_label': 'pkg',
    };
    const root = systemWith({ '0000:03:00.0': { vendor: '0x8086', ...temperatures } });
    const { thermometer } = await findSensors({ vendor: 'intel', name: 'Arc B580', architecture: '' }, root);
    expect([thermometer.type, thermometer.read()]).toEqual(['pkg', 41]);
  });

  it.each([
    [{ vendor: 'amd', name: 'AMD Radeon RX 7900 XTX (RADV NAVI31)' }, '0000:01:00.0'],
    [{ vendor: 'amd', name: 'AMD Radeon RX 7900 XT (RADV NAVI31)' }, '0000:02:00.0'],
    [{ vendor: 'amd', name: 'AMD Radeon Graphics (RADV RAPHAEL_MENDOCINO)' }, '0000:04:00.0'],
    [{ vendor: 'amd', name: 'amd rdna-2', deviceId: 0x73bf }, '0000:03:00.0'],
    [{ vendor: 'amd', name: 'AMD Unknown (RADV NAVI21)' }, '0000:03:00.0'],
    [{ vendor: 'amd', name: 'amd rdna-3' }, undefined],
    [{ vendor: 'intel', name: 'Intel(R) Arc(tm) A770 Graphics (DG2)' }, '0000:05:00.0'],
    [{ vendor: 'intel', name: 'Intel(R) UHD Graphics 770 (RPL-S)' }, '0000:00:02.0'],
  ])('among unlike cards, find %j at %s', async (adapter, pciBusId) => {
    const cards = {
      '0000:01:00.0': { ...RADEON, device: '0x744c', revision: '0xc8' },
      '0000:02:00.0': { ...RADEON, device: '0x744c', revision: '0xcc' },
      '0000:03:00.0': { ...RADEON, device: '0x73bf', revision: '0xc1' },
      '0000:04:00.0': { ...RADEON, device: '0x164e', mem_info_vram_total: 512 * MiB },
      '0000:05:00.0': { vendor: '0x8086', device: '0x56a0' },
      '0000:00:02.0': { vendor: '0x8086', device: '0xa780' },
    };
    const lists = {
      'usr/share/libdrm/amdgpu.ids': '744C,\tC8,\tAMD Radeon RX 7900 XTX\n744C,\tCC,\tAMD Radeon RX 7900 XT',
      'usr/share/misc/pci.ids': '1002  AMD\n\t73bf  Navi 21 [Radeon RX 6800]\n\t744c  Navi 31',
    };
    const sensors = await findSensors({ ...adapter, architecture: '' }, systemWith(cards, lists));
    expect(sensors.pciBusId).toBe(pciBusId);
  });

  it('are not guessed among equal cards in sysfs', async () => {
    const root = systemWith({ '0000:01:00.0': RADEON, '0000:02:00.0': RADEON });
    expect(await findSensors({ vendor: 'amd', name: 'Radeon RX 6800', architecture: '' }, root)).toEqual({});
  });

  it.each([
    ['pci-0000_02_00_0!', true, '0000:02:00.0'],
    ['pci-0000_02_00_0!', false, undefined],
    ['pci-0000_02_00_0', true, undefined],
    ['pci-0000_03_00_0!', true, undefined],
  ])("among equal cards, take DRI_PRIME=%s, with Mesa's layer %s, for %s", async (prime, hasLayer, pciBusId) => {
    withNvidiaSmi([card('NVIDIA T4', '01'), card('NVIDIA T4', '02')]);
    vi.stubEnv('DRI_PRIME', prime);
    const layer = hasLayer ? { 'usr/share/vulkan/implicit_layer.d/VkLayer_MESA_device_select.json': '{}' } : {};
    const root = systemWith({ '0000:01:00.0': RADEON, '0000:02:00.0': RADEON }, layer);
    for (const [vendor, name] of Object.entries({ nvidia: 'NVIDIA T4', amd: 'Radeon RX 6800' }))
      expect((await findSensors({ vendor, name, architecture: '' }, root)).pciBusId).toBe(pciBusId);
  });

  it('reach a worker in a browser', async () => {
    withNvidiaSmi([card('NVIDIA T4', '01')], '55, 0x0000000000000004');
    const own = await findSensors({ vendor: 'nvidia', name: 'NVIDIA T4' });
    const relayed = new RelayedSensors();
    const { thermometer, throttleLog, ...facts } = relayed.as(JSON.parse(JSON.stringify(factsOf(own))));
    const stop = sendReadings(own, (reading) => relayed.take(reading));
    expect([thermometer.name, thermometer.read(), facts.pciBusId]).toEqual(['nvidia-smi', 31, '0000:01:00.0']);
    await expect.poll(thermometer.read, { timeout: 20_000 }).toBe(55);
    stop();
    expect(throttleLog.causesSince(0)).toEqual(['power']);
    expect(throttleLog.causesSince(performance.now())).toEqual([]);
  });

  it('may be absent', async () => {
    vi.stubEnv('PATH', scratchFolder());
    expect(await findSensors({ vendor: 'nvidia', name: 'NVIDIA T4', architecture: '' }, scratchFolder())).toEqual({});
  });
});
