import { build } from 'esbuild';

const client = 'src/platforms/web';

/** Bundles what a browser or Deno is served. The worker and the package that plugins import share their modules. */
export async function buildWeb() {
  const options = {
    outdir: 'dist/web',
    bundle: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'error',
    loader: { '.wgsl': 'text', '.html': 'copy' },
  };
  const shared = { worker: `${client}/worker.ts`, primbench: 'src/index.ts', primitives: 'primitives/src/index.ts' };
  const pages = ['index.html', 'page.ts', 'page.css', 'headless.html', 'headless.ts'].map(
    (name) => `${client}/${name}`,
  );
  await build({ ...options, entryPoints: shared, splitting: true });
  await build({ ...options, entryPoints: pages });
  // `capture` puts this into pages and workers as a classic script.
  await build({ ...options, entryPoints: [`${client}/recorder.ts`], format: 'iife', outdir: 'dist/src/platforms/web' });
}
