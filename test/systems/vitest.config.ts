import { defineConfig, mergeConfig } from 'vitest/config';
import { shared } from '../../vitest.config.js';

// These need Wine and Mesa's shims, so `.ci/systems` runs them in a system that it sets up.
export default mergeConfig(
  shared,
  defineConfig({ test: { include: ['test/systems/*.test.ts'], testTimeout: 900_000, maxWorkers: 2 } }),
);
