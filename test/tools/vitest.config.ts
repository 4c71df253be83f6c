import { defineConfig } from 'vitest/config';

// Apart from the other tests, because these need programs on PATH: chromium, firefox, deno, jq, GNU parallel,
// and Slurm with munge.
export default defineConfig({
  test: {
    include: ['test/tools/*.test.ts'],
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
