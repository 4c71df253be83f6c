// Writes a capture into a hidden folder, which takes its place only when it is whole.
import { existsSync, readdirSync, realpathSync, renameSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { messageOf, UsageError } from '../../base/errors.js';
import { parseCapture } from '../../capture/parse.js';
import { type Capture, CAPTURE_FILE, type DataRange, dataPathOf } from '../../protocol/capture.js';
import { readCapture } from '../discovery/capture/read.js';
import { patiently } from '../files/held.js';
import { pictureOf } from './picture.js';

export const PICTURE_FILE = 'frame.png';
/** What a file manager leaves in any folder that it shows. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/;

function ownFilesOf({ objects, data }: Capture): Set<string> {
  const shaders = objects.flatMap((object) => (object.kind === 'shaderModule' ? object.file : []));
  const files = [
    CAPTURE_FILE,
    PICTURE_FILE,
    'shaders',
    'data',
    ...shaders,
    ...data.map(({ sha256 }) => dataPathOf(sha256)),
  ];
  return new Set(files.map((file) => file.normalize()));
}

/** Throws unless replacing `out` loses nothing that a person made. */
export function checkReplaceable(out: string): void {
  const refuse = (why: string): never => {
    throw new UsageError(`${out} is not replaced, because ${why}. Name another folder with --out, or remove it first.`);
  };
  if (!existsSync(out)) return;
  if (!statSync(out).isDirectory()) refuse('it is a file');
  if (`${realpathSync('.')}${sep}`.startsWith(join(realpathSync(out), sep))) refuse('the command runs in it');
  if (readdirSync(out).every((name) => LITTER.test(name))) return;
  if (!existsSync(join(out, CAPTURE_FILE))) refuse('it is not a capture');
  let read;
  try {
    read = readCapture(out);
  } catch (error) {
    return refuse(`it cannot be read as a capture (${messageOf(error).replace(/\.$/, '')})`);
  }
  if (read.edited.length > 0)
    refuse(`${read.edited.join(', ')} in it ${read.edited.length > 1 ? 'were' : 'was'} edited`);
  const own = ownFilesOf(read.capture);
  const other = readdirSync(out, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(sep, '/').normalize())
    .find((name) => !own.has(name) && !LITTER.test(name));
  if (other) refuse(`it also holds ${other}`);
}

/** Where `out` really is, if it is a link. */
export const placeOf = (out: string): string => (existsSync(out) ? realpathSync(out) : resolve(out));

export async function saveData(folder: string, sha256: string, bytes: Uint8Array): Promise<void> {
  if (!/^[\da-f]{64}$/.test(sha256)) throw new Error('A data file has no valid name.');
  await mkdir(join(folder, 'data'), { recursive: true });
  await writeFile(join(folder, dataPathOf(sha256)), bytes);
}

/** Adds the rest to a folder that has the data. */
export async function writeCapture(folder: string, capture: Capture): Promise<void> {
  const text = JSON.stringify(capture);
  // It comes out of a page, and names files.
  parseCapture(text, 'What was recorded');
  for (const name of ['data', 'shaders']) await mkdir(join(folder, name), { recursive: true });
  const own = ownFilesOf(capture);
  // The recorder sends data before it knows which frames it keeps.
  for (const name of await readdir(join(folder, 'data')))
    if (!own.has(`data/${name}`)) await patiently(() => rm(join(folder, 'data', name)));

  let last: { index: number; bytes: Uint8Array } | undefined;
  async function bytesOf([index, offset, length]: DataRange): Promise<Uint8Array> {
    if (last?.index !== index)
      last = { index, bytes: await readFile(join(folder, dataPathOf(capture.data[index]?.sha256 ?? ''))) };
    return last.bytes.subarray(offset, offset + length);
  }
  await writeFile(join(folder, CAPTURE_FILE), `${text}\n`);
  for (const object of capture.objects)
    if (object.kind === 'shaderModule') await writeFile(join(folder, object.file), await bytesOf(object.captured));
  const canvas = capture.canvas && capture.objects[capture.canvas.$];
  if (canvas?.kind === 'texture') await writeFile(join(folder, PICTURE_FILE), await pictureOf(canvas, bytesOf));
}

/** Nothing is awaited between the last look and the swap. What was there goes to `aside`. */
export function moveIntoPlace(folder: string, out: string, aside: string): void {
  checkReplaceable(out);
  const place = placeOf(out);
  if (existsSync(place)) renameSync(place, aside);
  try {
    renameSync(folder, place);
  } catch (error) {
    if (existsSync(aside)) renameSync(aside, place);
    throw error;
  }
}
