import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { safeLines } from '../../analysis/report/text.js';
import { withScratch } from '../files/scratch.js';
import type { Colours } from '../terminal/colours.js';
import { capture } from './capture.js';
import type { CaptureOptions } from './job.js';
import { contentsOf } from './summary.js';
import { isPage, targetOf } from './target.js';

/** Captures the pages among `files` into a temporary folder, and lends `work` the list with those in their place. */
export function withPagesCaptured<T>(
  files: readonly string[],
  options: CaptureOptions,
  colours: Colours,
  work: (files: string[]) => Promise<T>,
): Promise<T> {
  const targets = new Map(files.filter(isPage).map((page) => [page, targetOf(page)]));
  return withScratch(
    tmpdir(),
    async (scratch) => {
      const folders = new Map<string, string>();
      for (const [page, target] of targets) {
        const folder = join(scratch, String(folders.size + 1));
        const made = await capture(target, options, folder, colours);
        process.stderr.write(`${safeLines(contentsOf(made))}\n`);
        folders.set(page, folder);
      }
      return work(files.map((file) => folders.get(file) ?? file));
    },
    '.primbench-capture',
  );
}
