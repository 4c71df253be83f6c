import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, parse, relative, resolve } from 'node:path';
import { MiB } from '../../base/units.js';
import type { Origin } from '../../protocol/plugin-source.js';
import type { ShaderFile, ShaderModule } from '../../protocol/shader-file.js';
import { filesNamedIn } from '../../shader/lines.js';
import { decodeText } from '../files/decode.js';
import { moved } from './paths.js';

/** As text it must fit into one string. */
const MAX_FILE_BYTES = 320 * MiB;

function readData(path: string): ShaderFile['files'][string] {
  const [name, stats] = [relative('', path), statSync(path, { throwIfNoEntry: false })];
  if (!stats?.isFile()) return { problem: `There is no file ${name}. Give its path from the shader's folder.` };
  if (stats.size > MAX_FILE_BYTES) return { problem: `${name} is larger than 320 MiB. Use a part of it.` };
  return { base64: readFileSync(path, 'base64') };
}

/** Reads a shader and the files that it names. `paths` has them all, the shader first, and those that are missing too. */
export function readShaderFile(
  entry: string,
  { checkout, stem = parse(entry).name }: Partial<Origin> = {},
): { module: ShaderModule; paths: string[] } {
  const code = decodeText(readFileSync(entry)).replace(/\r\n?/g, '\n');
  const named = filesNamedIn(code).map((name) => {
    const path = resolve(dirname(entry), name);
    // What git does not hold comes from the working tree.
    const working = checkout && resolve(dirname(moved(entry, checkout.copy, checkout.root)), name);
    return [name, working && !existsSync(path) ? working : path] as const;
  });
  const files = Object.fromEntries(named.map(([name, path]) => [name, readData(path)]));
  const near = relative('', entry);
  const path = checkout || near.length > entry.length ? entry : near;
  return { module: { primbenchShader: { stem, path, code, files } }, paths: [entry, ...named.map(([, each]) => each)] };
}

/** A module of data alone, for a snapshot or a browser. */
export const moduleText = (module: ShaderModule): string => `export default ${JSON.stringify(module)};\n`;
