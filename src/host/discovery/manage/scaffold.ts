import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../../base/errors.js';
import { packageRoot } from '../manifest.js';
import { sharedPackages } from '../shared-packages.js';

const template = join(packageRoot, 'templates/plugin');
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Writes a new plugin package into the folder, overwriting nothing, and gives its name. */
export async function writePlugin(folder: string): Promise<string> {
  const name = packageName(folder);
  const files = await readdir(template);
  const taken = files.filter((file) => existsSync(join(folder, file)));
  if (taken.length > 0) throw new UsageError(`${folder} already has ${taken.join(', ')}. Name a new or empty folder.`);
  await writeEditorTypes(folder);
  for (const file of files) {
    const text = await readFile(join(template, file), 'utf8');
    await writeFile(
      join(folder, file),
      text.replace(/my-plugin|my_algo/g, (word) => fillIn(word, name)),
    );
  }
  await appendFile(join(folder, '.gitignore'), '\nnode_modules/\nresults.json\n*.tgz\n');
  return name;
}

/** Writes a commented example, overwriting nothing. */
export async function writeShader(path: string): Promise<void> {
  if (existsSync(path)) throw new UsageError(`${path} exists already. Name a new file.`);
  const text = await readFile(join(packageRoot, 'templates/shader.wgsl'), 'utf8');
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { flag: 'wx' });
  } catch (error) {
    throw new UsageError(`${path} cannot be written: ${messageOf(error)}`);
  }
}

function fillIn(placeholder: string, name: string): string {
  return placeholder === 'my_algo' ? name.replaceAll('-', '_') : name;
}

function packageName(folder: string): string {
  const words = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['my', 'plugin'];
  const name = words.join('-');
  return sharedPackages.includes(name) ? `${name}-plugin` : name;
}

/** Writes `.primbench/`, which holds this machine's paths to the types, and so keeps itself out of git. */
export async function writeEditorTypes(folder: string): Promise<void> {
  const target = join(folder, '.primbench');
  const types = join(packageRoot, 'dist/types');
  const webgpuTypes = dirname(createRequire(import.meta.url).resolve('@webgpu/types/package.json'));
  const files = {
    '.gitignore': '*\n',
    'wgsl.d.ts': "declare module '*.wgsl' {\n  const text: string;\n  export default text;\n}\n",
    'tsconfig.json': json({
      compilerOptions: {
        target: 'es2023',
        module: 'preserve',
        noEmit: true,
        // WebGPU's types clash with those of the DOM library.
        skipLibCheck: true,
        paths: {
          primbench: [join(types, 'index.d.ts')],
          'primbench/primitives': [join(types, 'primitives/index.d.ts')],
        },
      },
      files: ['wgsl.d.ts', join(webgpuTypes, 'dist/index.d.ts')],
      include: ['../**/*.ts'],
    }),
  };
  try {
    await mkdir(target, { recursive: true });
    for (const [file, text] of Object.entries(files)) await writeFile(join(target, file), text);
    const own = join(folder, 'tsconfig.json');
    if (!existsSync(own)) await writeFile(own, await readFile(join(template, 'tsconfig.json')));
  } catch (error) {
    throw new UsageError(`${folder} cannot be written: ${messageOf(error)}`);
  }
}
