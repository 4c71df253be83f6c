import { closest } from 'fastest-levenshtein';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import { groupBy } from '../../../base/group-by.js';
import { MiB } from '../../../base/units.js';
import { LIMITS } from '../../../capture/limits.js';
import { parseCapture } from '../../../capture/parse.js';
import {
  type Capture,
  CAPTURE_FILE,
  type CapturedShader,
  type DataFile,
  type ShaderText,
} from '../../../protocol/capture.js';
import { decodeText } from '../../files/decode.js';
import { CaptureFolder } from './folder.js';

export interface ReadCapture {
  readonly folder: CaptureFolder;
  readonly capture: Capture;
  /** By their files in the capture. */
  readonly shaders: Readonly<Record<string, ShaderText>>;
  /** The files of the shaders that are not as they were captured. */
  readonly edited: readonly string[];
  /** The real path of each file of its data. */
  readonly dataPaths: readonly string[];
}

const codeOf = (bytes: Uint8Array): string => decodeText(bytes).replace(/\r\n?/g, '\n');

/** What an editor or git does to a file by itself is no edit. */
const linesOf = (code: string): string[] => code.split('\n').flatMap((line) => line.trimEnd() || []);

function refuseRenamed(folder: CaptureFolder, modules: readonly CapturedShader[]): void {
  const [wanted, found] = [new Set(modules.map(({ file }) => file)), modules.length > 0 ? folder.list('shaders') : []];
  const strays = found.filter((file) => !wanted.has(file));
  // The file system may spell a name in another way, and still find it.
  const missing = [...wanted].find((file) => strays.length > 0 && !existsSync(join(folder.root, file)));
  if (!missing) return;
  const [lost, stray] = [missing, closest(missing, strays)].map((file) => join(folder.label, file));
  throw new UsageError(
    `${lost} is missing, and ${stray} is no shader of the capture. If you renamed it, rename it back.`,
  );
}

function shadersOf(folder: CaptureFolder, { objects, data }: Capture): Map<string, ShaderText> {
  const modules = objects.filter((object) => object.kind === 'shaderModule');
  const distinct = [...new Map(modules.map((module) => [module.file, module])).values()];
  const refuse = (limit: string): never => {
    throw new UsageError(`${folder.label} has more shaders than the limit of ${limit}.`);
  };
  if (distinct.length > LIMITS.shaderFiles) refuse(`${LIMITS.shaderFiles} files`);
  refuseRenamed(folder, distinct);
  const sizes = distinct.map(({ file, captured }) => Math.max(captured[2], folder.find(file).size));
  if (sizes.reduce((sum, size) => sum + size, 0) > LIMITS.allShaderBytes) refuse(`${LIMITS.allShaderBytes / MiB} MiB`);

  const shaders = new Map<string, ShaderText>();
  const fileOf = ({ captured }: CapturedShader): DataFile => data[captured[0]] as DataFile;
  for (const together of groupBy(distinct, (module) => fileOf(module).sha256).values()) {
    const bytes = folder.readData(fileOf(together[0] as CapturedShader));
    for (const { file, captured: range } of together) {
      const captured = codeOf(bytes.subarray(range[1], range[1] + range[2]));
      const code = codeOf(folder.read(file, LIMITS.shaderBytes));
      const isEdited = code !== captured && linesOf(code).join('\n') !== linesOf(captured).join('\n');
      shaders.set(file, { path: join(folder.label, file), code, ...(isEdited && { captured }) });
    }
  }
  return shaders;
}

/** Reads and checks all of a capture but the bytes of its data. It throws a `UsageError` for what is wrong. */
export function readCapture(path: string): ReadCapture {
  const folder = new CaptureFolder(path);
  const text = decodeText(folder.read(CAPTURE_FILE, LIMITS.jsonBytes));
  const capture = parseCapture(text, join(folder.label, CAPTURE_FILE));
  const dataPaths = capture.data.map((file) => folder.findData(file));
  const shaders = shadersOf(folder, capture);
  const edited = [...shaders].flatMap(([file, { captured }]) => (captured === undefined ? [] : file));
  return { folder, capture, shaders: Object.fromEntries(shaders), edited, dataPaths };
}
