import { defineConfig } from 'vitest/config';

// Apart from the other tests, because these download packages and must start without a driver.
export default defineConfig({
  test: { include: ['test/install/*.test.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
});
