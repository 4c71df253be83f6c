import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

// dist/ mirrors the source file for file. Only WGSL is inlined, so that the library needs no loader.
const inlineOnlyWgsl = {
  name: 'inline-only-wgsl',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === 'entry-point' || path.endsWith('.wgsl') ? undefined : { external: true },
    );
  },
};

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: ['src/**/*.ts', 'plugins/**/*.ts'],
  outbase: '.',
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  loader: { '.wgsl': 'text' },
  plugins: [inlineOnlyWgsl],
  logLevel: 'error',
});
