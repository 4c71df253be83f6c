import { defineConfig } from 'vitest/config';

// Apart from the other tests, because these need Chromium: on PATH, or named by the variable CHROMIUM.
export default defineConfig({
  test: {
    include: ['test/browser/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
