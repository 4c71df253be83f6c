import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  plugins: [
    {
      name: 'wgsl-as-text',
      transform: (code, id) => (id.endsWith('.wgsl') ? `export default ${JSON.stringify(code)};` : undefined),
    },
  ],
  resolve: {
    alias: [
      { find: /^primbench$/, replacement: source('src/index.ts') },
      { find: /^primbench\/primitives$/, replacement: source('src/primitives/index.ts') },
    ],
  },
  test: { include: ['test/**/*.test.ts'], testTimeout: 300_000, hookTimeout: 300_000 },
});
