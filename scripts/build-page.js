import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

async function licenceOf(folder) {
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  return (await readFile(`${folder}/${file}`, 'utf8')).replaceAll('\r', '').trim();
}

/** Bundles the script and the style that an HTML report carries, with the licences of the libraries in them. */
export async function buildPage() {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/report/page/main.ts', 'src/report/page/style.css'],
    outdir: 'dist/page',
    bundle: true,
    minify: true,
    target: 'es2023',
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  const inputs = Object.keys(metafile.outputs['dist/page/main.js'].inputs);
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const licences = new Set(await Promise.all([...folders].map(licenceOf)));
  const notice = `/* Includes Observable Plot, D3 and other libraries:\n\n${[...licences].join('\n\n')}\n*/\n`;

  await mkdir('dist/page', { recursive: true });
  for (const { path, text } of outputFiles) await writeFile(path, path.endsWith('.js') ? text + notice : text);
}
