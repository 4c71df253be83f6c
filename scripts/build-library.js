import { readdir, readFile, writeFile } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';
import { INTERNAL_NAMES } from './internal-names.js';
import { leanWgsl } from './lean-wgsl.js';
import { licencesOf } from './licences.js';

const SOURCE = 'primitives/src';
export const LIBRARY = `dist/${SOURCE}`;

// The algorithms become one file, which loads faster than a hundred. These stay a file each: the runner imports them
// too, and a page's bundler can then leave out the element types that the page does not use.
const SEPARATE = /^(elements|support)\/.*(?<!\.d)\.[jt]s$/;

const slashed = (path) => path.replaceAll(sep, '/');

/** Leaves imports of the separate files as imports. All else is inlined, packages too. */
function keepSeparate(isIndex) {
  return {
    name: 'keep-separate',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        const name = slashed(relative(SOURCE, resolve(resolveDir, path)));
        if (kind === 'entry-point' || !SEPARATE.test(name)) return undefined;
        return { path: isIndex ? `./${name}` : path, external: true, sideEffects: false };
      });
    },
  };
}

/** gzip packs WGSL and JavaScript better apart than mixed, and bundlers keep the order. Functions can be used before their place. */
function withWgslLast(code) {
  const file = /^\/\/ .*\.wgsl\nvar (\w+) = (.*)\n/gm;
  const texts = new Map([...code.matchAll(file)].map(([, name, text]) => [name, text]));
  const rest = code.replace(file, '').replace(/\w+/g, (word) => (texts.has(word) ? `/* @__PURE__ */ ${word}()` : word));
  return rest + [...texts].map(([name, text]) => `function ${name}() { return ${text} }\n`).join('');
}

/** Builds the code that both `primbench/primitives` and the package `@primbench/primitives` consist of. */
export async function buildLibrary() {
  const bundle = (names, isIndex) =>
    build({
      entryPoints: names.map((name) => `${SOURCE}/${name}`),
      outbase: SOURCE,
      outdir: LIBRARY,
      bundle: true,
      format: 'esm',
      target: 'es2022',
      ...(isIndex && { mangleProps: new RegExp(`^(${INTERNAL_NAMES.join('|')})$`) }),
      // Otherwise each field of a class is named twice.
      tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
      metafile: true,
      logLevel: 'error',
      plugins: [keepSeparate(isIndex), leanWgsl],
    });
  const separate = (await readdir(SOURCE, { recursive: true })).map(slashed).filter((name) => SEPARATE.test(name));
  const builds = await Promise.all([bundle(['index.ts'], true), bundle(separate, false)]);
  await writeFile(`${LIBRARY}/index.js`, withWgslLast(await readFile(`${LIBRARY}/index.js`, 'utf8')));
  const licences = await licencesOf(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
  await writeFile(`${LIBRARY}/THIRD-PARTY-LICENSES`, `${licences}\n`);
  await writeFile(`${LIBRARY}/package.json`, JSON.stringify({ type: 'module', sideEffects: false }));
}
