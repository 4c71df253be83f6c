import { existsSync } from 'node:fs';
import { byId } from '../../results/model.js';
import type { Destination } from '../files/destination.js';
import type { Keep } from '../files/displaced.js';
import { readText } from '../files/read-text.js';
import { formatTuned, readTuned } from './file.js';
import type { TunedFile } from './generated/tuned.js';

/** What an earlier search left at an output. */
export async function readEarlier(file: Destination | undefined): Promise<TunedFile | undefined> {
  const isThere = file && existsSync(file.target) && (await readText(file.target)).trim() !== '';
  return isThere ? readTuned(file.path) : undefined;
}

/** Keeps a copy of a file that will lose winners to a new search: one of another adapter, or with some of its groups. */
export async function keepIfReplaced(
  earlier: TunedFile,
  path: string,
  search: { readonly adapter: string; readonly ids: readonly string[] },
  keep: Keep,
): Promise<void> {
  if (earlier.adapter !== search.adapter || earlier.groups.some(({ id }) => search.ids.includes(id)))
    await keep(path, formatTuned(earlier));
}

/** A search, with the earlier groups of its adapter in whose place it measured nothing. */
export function withEarlier(file: TunedFile, earlier: TunedFile | undefined): TunedFile {
  if (earlier?.adapter !== file.adapter) return file;
  const groups = new Map(earlier.groups.map((group) => [group.id, group]));
  for (const group of file.groups) if (group.search || !groups.has(group.id)) groups.set(group.id, group);
  return { ...file, groups: [...groups.values()].sort(byId) };
}
