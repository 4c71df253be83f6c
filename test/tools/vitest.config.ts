import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { shared } from '../../vitest.config.js';

const OF_PEERS = 'test/tools/cub-*.test.ts';
const OF_SLURM = 'test/tools/slurm.test.ts';

// Apart from the other tests, because these need programs on PATH: chromium, firefox, deno, jq and GNU parallel
// for `npm run test:tools`, and g++, make and Slurm with munge for `npm run test:release`.
export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    testTimeout: 300_000,
    hookTimeout: 120_000,
    env: { GALLIVM_PERF: shared.test.env.GALLIVM_PERF },
    expect: { poll: { timeout: 30_000 } },
    projects: [
      { extends: true, test: { name: 'tools', include: ['test/tools/*.test.ts'], exclude: [OF_PEERS, OF_SLURM] } },
      { extends: true, test: { name: 'slurm', include: [OF_SLURM] } },
      {
        extends: true,
        plugins: shared.plugins,
        resolve: shared.resolve,
        test: { name: 'peers', include: [OF_PEERS], env: shared.test.env, globalSetup: 'test/tools/cub.ts' },
      },
    ],
  },
});
