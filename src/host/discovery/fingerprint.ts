import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { isCapturePath } from '../../protocol/capture.js';
import type { PluginSource } from '../../protocol/plugin-source.js';
import { isShaderPath } from '../../protocol/shader-file.js';
import { decodeText } from '../files/decode.js';
import type { LoadedPlan } from './load-plan.js';
import { benchmarkModule, readManifest } from './manifest.js';

const LIBRARY = 'primbench/primitives';

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Data may be larger than memory. */
async function digestOfData(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** A file of the build with all that it imports. The build writes each import on a line, so this needs no bundler. */
function builtDigest(entry: string, library: () => string): string {
  const paths = new Set([entry]);
  const digests: string[] = [];
  for (const path of paths) {
    const text = readFileSync(path, 'utf8');
    for (const [, name = ''] of text.matchAll(/^(?:import|export|\}).* from "(\.[^"]+)";$/gm))
      paths.add(resolve(dirname(path), name));
    digests.push(digestOf(text), text.includes(` from "${LIBRARY}";`) ? library() : '');
  }
  return digestOf(digests.join());
}

async function fingerprintOf({ kind, path }: PluginSource, library: () => string): Promise<string> {
  if (kind === 'built-in') return builtDigest(path, library);
  if (kind === 'file' && isShaderPath(path)) {
    const { code, files } = (await import('./shader-file.js')).readShaderFile(path).module.primbenchShader;
    return digestOf(JSON.stringify([code.trimEnd(), files]));
  }
  if (kind === 'file' && isCapturePath(path)) {
    const { capture, shaders } = (await import('./capture/read.js')).readCapture(dirname(path));
    return digestOf(JSON.stringify([capture, Object.values(shaders).map(({ code }) => code.trimEnd())]));
  }
  const entry = kind === 'package' ? (benchmarkModule(path, readManifest(path)) as string) : path;
  const { files, data, packages } = await (await import('./own-files.js')).ownFiles(entry);
  // Where the files are, and how an editor or git ends their lines, changes nothing that is measured.
  const digests = files.map((file, at) => {
    const text = decodeText(readFileSync(file)).replaceAll('\r\n', '\n').trimEnd();
    return `${at === 0 ? '' : basename(file)} ${digestOf(text)}`;
  });
  for (const file of data) digests.push(`${basename(file)} ${await digestOfData(file)}`);
  return digestOf([...digests, ...packages.map((name) => (name === LIBRARY ? library() : name))].sort().join());
}

/** A digest of each selected plugin's code, by its name. Rows with two fingerprints are not rows of one run. */
export async function fingerprintsOf({ plugins, sourcesByName }: LoadedPlan): Promise<Map<string, string>> {
  let known: string | undefined;
  const library = (): string => (known ??= builtDigest(createRequire(import.meta.url).resolve(LIBRARY), () => ''));
  const entries = plugins.flatMap(({ name }) => {
    const source = sourcesByName?.get(name);
    return source ? fingerprintOf(source, library).then((fingerprint) => [name, fingerprint] as const) : [];
  });
  return new Map(await Promise.all(entries));
}
