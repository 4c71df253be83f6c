import { readFile } from 'node:fs/promises';
import type { Comparison } from '../../compare/index.js';
import { outputReports } from '../output-blocks.js';
import type { PagePictures } from '../page/data.js';

/** More would make a page too large to open. */
const MOST_ROWS = 12;

/** The saved pictures of the rows whose output changed, so that the page needs no other file. */
export function pagePictures(comparison: Comparison): Promise<PagePictures[]> {
  const drawn = outputReports(comparison).flatMap(({ id, outputs }) =>
    outputs.differences.flatMap(({ message, pictures }) => (pictures ? { id, message, pictures } : [])),
  );
  return Promise.all(
    drawn.slice(0, MOST_ROWS).map(async ({ id, message, pictures }) => ({
      id,
      message,
      pngs: await Promise.all(
        [pictures.base, pictures.new, pictures.difference].map((path) => readFile(path, 'base64')),
      ),
    })),
  );
}
