import { expect, test } from 'vitest';
import { primbench } from '../support/cli.js';

test.each([
  ['asahi', 'asahi', {}, 'Apple M1'],
  ['freedreno', 'freedreno', { FD_GPU_ID: '740' }, 'Adreno'],
  ['radeon', 'amdgpu', { AMDGPU_GPU_ID: 'navi21' }, 'NAVI21'],
])("devices takes the GPU of Mesa's %s driver for hardware", async (driver, shim, variables, name) => {
  const env = {
    VK_DRIVER_FILES: `/usr/share/vulkan/icd.d/${driver}_icd.json`,
    LD_PRELOAD: `lib${shim}_noop_drm_shim.so`,
    ...variables,
  };
  const { stdout, stderr } = await primbench(['devices'], { env });
  expect(stdout, stderr).toContain(name);
  expect(stdout).toMatch(/Kind +hardware/);
});
