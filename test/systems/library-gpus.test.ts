// Mesa's drivers compile for a GPU that is not there, if a shim stands in for the kernel's driver. Nothing runs.
import { expect, test } from 'vitest';
import { onNode, runCalls } from './library/run-calls.js';

/** Each prints every kernel's `registers`, and has `spills` in its output if one keeps values in memory instead. */
const DRIVERS = {
  radeon: {
    env: { LD_PRELOAD: 'libamdgpu_noop_drm_shim.so', RADV_DEBUG: 'shaderstats,nocache' },
    registers: /^VGPRs: (\d+)/gm,
    spills: /^(Spilled VGPRs|Scratch size): [1-9].*/gm,
  },
  asahi: {
    env: { LD_PRELOAD: 'libasahi_noop_drm_shim.so', AGX_MESA_DEBUG: 'shaderdb' },
    registers: /(\d+) gprs/g,
    spills: /^.* ([1-9]\d* scratch|[1-9]\d*:\d+ spills).*/gm,
  },
  freedreno: {
    env: { LD_PRELOAD: 'libfreedreno_noop_drm_shim.so', IR3_SHADER_DEBUG: 'cs' },
    registers: /(\d+) full,/g,
    spills: /\bstp\.\w+/g,
  },
};

test.each([
  ['AMD RDNA 2', 'radeon', { AMDGPU_GPU_ID: 'navi21' }, false],
  ['AMD Vega', 'radeon', { AMDGPU_GPU_ID: 'renoir' }, false],
  ['AMD RDNA 3 with the default limits', 'radeon', { AMDGPU_GPU_ID: 'navi31' }, true],
  ['Apple M1', 'asahi', {}, false],
  ['Apple M1 with the default limits', 'asahi', {}, true],
  ['Adreno 740', 'freedreno', { FD_GPU_ID: '740' }, false],
  ['Adreno 630 with the default limits', 'freedreno', { FD_GPU_ID: '630' }, true],
])('every call compiles for %s, with no spills', async (gpu, driver, model, isPlain) => {
  const { env, registers, spills } = DRIVERS[driver];
  const VK_DRIVER_FILES = `/usr/share/vulkan/icd.d/${driver}_icd.json`;
  const start = onNode({ ...env, ...model, VK_DRIVER_FILES, MESA_SHADER_CACHE_DISABLE: 'true' });
  const { log } = await runCalls(start, { isPlain });
  const counts = [...log.matchAll(registers)].map(([, count]) => Number(count));
  console.log(`${gpu}: ${counts.length} kernels, with at most ${Math.max(...counts)} registers`);
  expect(counts.length).toBeGreaterThan(100);
  expect(log.match(spills)).toBeNull();
});
