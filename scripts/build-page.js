import { mkdir, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';

/** Bundles the script and the style that an HTML report carries, with the licences of the libraries in them. */
export async function buildPage() {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/analysis/report/page/main.ts', 'src/analysis/report/page/style.css'],
    outdir: 'dist/page',
    bundle: true,
    minify: true,
    target: 'es2023',
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  const licences = await licencesOf(Object.keys(metafile.outputs['dist/page/main.js'].inputs));
  const notice = `/* Includes Observable Plot, D3 and other libraries:\n\n${licences}\n*/\n`;

  await mkdir('dist/page', { recursive: true });
  for (const { path, text } of outputFiles) await writeFile(path, path.endsWith('.js') ? text + notice : text);
}
