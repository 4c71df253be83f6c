import { describe, expect, it, vi } from 'vitest';
import { indexOf } from '../../src/host/runtimes/web/visit.js';
import { GiB, MiB } from '../../src/index.js';
import { resolveSettings } from '../../src/plan/settings.js';
import { chooseAdapter } from '../../src/platforms/node/adapters.js';
import { ceilingSettings } from '../../src/protocol/ceiling.js';
import { browserHost } from '../../src/protocol/host-facts.js';
import { identityOf } from '../../src/protocol/identity.js';
import { machineOf } from '../../src/protocol/machine.js';

const listed = vi.hoisted(() => ({ 'high-performance': [], 'low-power': [] }));

// As Dawn does, it grants the first adapter whose name holds the text.
vi.mock('../../src/host/runtimes/node/dawn.js', () => ({
  startDawn: async (text = '') => ({
    async requestAdapter({ powerPreference }) {
      const name = listed[powerPreference].find((each) => each.includes(text));
      return { info: { device: name.toLowerCase().replaceAll(' ', '-'), isFallbackAdapter: false } };
    },
  }),
}));

const [PLAIN, TI] = ['NVIDIA GeForce RTX 4070', 'NVIDIA GeForce RTX 4070 Ti'];
const info = (given) => ({
  vendor: '',
  architecture: '',
  device: '',
  description: '',
  isFallbackAdapter: false,
  ...given,
});

describe('--adapter', () => {
  const choose = async (choice, fast, frugal = fast) => {
    Object.assign(listed, { 'high-performance': fast, 'low-power': frugal });
    const found = await chooseAdapter(fast, choice);
    return found && [found.name, found.adapter.info.device];
  };

  it('records the card that Dawn granted', async () => {
    expect(await choose('RTX 4070', [PLAIN, TI])).toEqual([PLAIN, 'nvidia-geforce-rtx-4070']);
    expect(await choose('RTX 4070', [TI, PLAIN], [PLAIN, TI])).toEqual([PLAIN, 'nvidia-geforce-rtx-4070']);
    expect(await choose('4070 ti', [PLAIN, TI])).toEqual([TI, 'nvidia-geforce-rtx-4070-ti']);
    expect(await choose('RTX 4070', [TI])).toEqual([TI, 'nvidia-geforce-rtx-4070-ti']);
  });

  it('takes none where Dawn grants only another card', async () => {
    expect(await choose('RTX 4070', [TI, PLAIN])).toBeUndefined();
  });

  it("chooses among a browser's adapters in the same way", () => {
    const offered = [
      { name: 'SwiftShader', isSoftware: true },
      { name: TI, isSoftware: false },
      { name: PLAIN, isSoftware: false },
    ];
    const choices = [undefined, 'Hardware', 'software', 'rtx 4070', 'radeon'];
    expect(choices.map((choice) => indexOf(offered, choice))).toEqual([1, 1, 0, 2, -1]);
    expect([undefined, 'hardware'].map((choice) => indexOf(offered.slice(0, 1), choice))).toEqual([0, -1]);
  });
});

it.each([
  [
    { vendor: 'nvidia', device: 'nvidia-t4', description: 'NVIDIA: 580' },
    { name: 'nvidia-t4', driver: 'NVIDIA: 580', isSoftware: false },
  ],
  [
    { vendor: 'nvidia', device: '0x2330', description: 'NVIDIA H100', driver: '580' },
    { name: 'NVIDIA H100', driver: '580', deviceId: 0x2330 },
  ],
  [
    { vendor: '4318', device: '9008', description: 'NVIDIA H100' },
    { name: 'NVIDIA H100', vendor: 'nvidia', deviceId: 0x2330 },
  ],
  [
    { vendor: '65541', device: '0', description: 'llvmpipe (LLVM 20)' },
    { vendor: 'mesa', isSoftware: true },
  ],
  [{ vendor: '5140', device: '140', description: 'Microsoft Basic Render Driver' }, { isSoftware: true }],
  [
    { vendor: 'google', architecture: 'swiftshader' },
    { name: 'google swiftshader', isSoftware: true },
  ],
  [
    { vendor: 'qualcomm', architecture: 'adreno-7xx' },
    { name: 'qualcomm adreno-7xx', isSoftware: false },
  ],
  [
    { vendor: 'mesa', architecture: 'software', device: 'apple-m1-g13g-b1-', description: 'Honeykrisp: Mesa 26.1.6' },
    { vendor: 'apple', architecture: '', isSoftware: false },
  ],
  [
    { vendor: '65541', device: '0', description: 'Apple M2 Max (G14C B1)' },
    { vendor: 'apple', isSoftware: false },
  ],
  [{ vendor: 'mesa', architecture: 'software' }, { isSoftware: false }],
  [
    { vendor: 'mesa', architecture: 'software', isFallbackAdapter: true },
    { architecture: 'software', isSoftware: true },
  ],
  [{ isFallbackAdapter: true }, { name: 'unnamed adapter', isSoftware: true }],
])('reads the adapter %j', (given, identity) => {
  expect(identityOf(info(given))).toMatchObject(identity);
});

const WEBKIT = 'AppleWebKit/605.1.15 (KHTML, like Gecko)';
const AGENTS = {
  iPhone: `Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) ${WEBKIT} Version/26.1 Mobile/15E148 Safari/604.1`,
  mac: `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${WEBKIT} Version/26.0 Safari/605.1.15`,
  android: `Mozilla/5.0 (Linux; Android 10; K) ${WEBKIT} Chrome/150.0.0.0 Mobile Safari/537.36`,
  windows: `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${WEBKIT} Chrome/150.0.0.0 Safari/537.36 Edg/150.0.0.0`,
};

it.each([
  ['iPhone', { vendor: 'apple' }, ['safari', '26.1'], 'phone', [16, 64, 64, 512]],
  ['android', { vendor: 'arm', architecture: 'valhall' }, ['chrome', '150'], 'phone', [16, 64, 64, 512]],
  ['mac', { vendor: 'apple' }, ['safari', '26'], 'integrated', [128, 128, 128, 2048]],
  ['windows', { vendor: 'intel', architecture: 'gen-12lp' }, ['edge', '150'], 'integrated', [128, 128, 128, 2048]],
  [
    'windows',
    { vendor: 'amd', description: 'AMD Radeon(TM) 780M' },
    ['edge', '150'],
    'integrated',
    [128, 128, 128, 2048],
  ],
  ['windows', { vendor: 'intel', architecture: 'gen-12hp' }, ['edge', '150'], undefined, [128, 256, 256, 2048]],
  ['windows', { vendor: 'amd', description: 'AMD Radeon RX 6800M' }, ['edge', '150'], undefined, [128, 256, 256, 2048]],
])('suits its defaults to %s with %j', (agent, given, runtime, form, mebibytes) => {
  const machine = machineOf(identityOf(info(given)), {}, {}, browserHost({ userAgent: AGENTS[agent] }));
  const { size, cacheFlushBytes, maxMemory } = resolveSettings({}, {}, machine);
  expect([Object.values(machine.host.runtime), machine.form]).toEqual([runtime, form]);
  expect([size, cacheFlushBytes, ceilingSettings(machine).size, maxMemory].map((bytes) => bytes / MiB)).toEqual(
    mebibytes,
  );
  expect(resolveSettings({ size: GiB, cacheFlushBytes: GiB }, {}, machine)).toMatchObject({
    size: GiB,
    cacheFlushBytes: GiB,
  });
});
