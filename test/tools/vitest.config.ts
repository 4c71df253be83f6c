import { defineConfig } from 'vitest/config';
import main from '../../vitest.config.js';

const OF_PEERS = 'test/tools/cub-*.test.ts';

// Apart from the other tests, because these need programs on PATH: chromium, firefox, deno, jq, GNU parallel, g++,
// make, and Slurm with munge.
export default defineConfig({
  test: {
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      { extends: true, test: { name: 'tools', include: ['test/tools/*.test.ts'], exclude: [OF_PEERS] } },
      {
        ...{ extends: true, plugins: main.plugins, resolve: main.resolve },
        test: { name: 'peers', include: [OF_PEERS], env: main.test.env, globalSetup: 'test/tools/cub.ts' },
      },
    ],
  },
});
