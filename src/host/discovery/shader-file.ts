import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, parse, relative, resolve } from 'node:path';
import { MiB } from '../../base/units.js';
import type { Origin } from '../../protocol/plugin-source.js';
import type { ShaderFile, ShaderModule } from '../../protocol/shader-file.js';
import { filesNamedIn, linesToLend } from '../../shader/lines.js';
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

export interface ReadShader {
  readonly module: ShaderModule;
  /** The shader first, and then the files that it names, the missing ones too. */
  readonly paths: readonly string[];
  /** Whether it is a BASE that has been given the lines of NEW. */
  readonly borrowsLines: boolean;
}

const readCode = (path: string): string => decodeText(readFileSync(path)).replace(/\r\n?/g, '\n');

/** Reads a shader and the files that it names. */
export function readShaderFile(entry: string, { checkout, successor }: Partial<Origin> = {}): ReadShader {
  const next = checkout ? moved(entry, checkout.copy, checkout.root) : successor;
  const own = readCode(entry);
  const lent = next && existsSync(next) ? linesToLend(readCode(next), own) : '';
  const named = filesNamedIn(own + lent).map((name) => {
    const path = resolve(dirname(entry), name);
    // What git does not hold comes from the working tree.
    const isNexts = lent || (checkout && !existsSync(path));
    return [name, next && isNexts ? resolve(dirname(next), name) : path] as const;
  });
  const files = Object.fromEntries(named.map(([name, path]) => [name, readData(path)]));
  const shown = checkout && next ? next : entry;
  const near = relative('', shown);
  const path = (checkout ? "BASE's " : '') + (near.length > shown.length ? shown : near);
  return {
    module: { primbenchShader: { stem: parse(next ?? entry).name, path, code: own + lent, files } },
    paths: [entry, ...named.map(([, each]) => each)],
    borrowsLines: lent !== '',
  };
}

/** A module of data alone, for a snapshot or a browser. */
export const moduleText = (module: ShaderModule): string => `export default ${JSON.stringify(module)};\n`;
