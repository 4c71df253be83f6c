import { existsSync } from 'node:fs';
import { formatJson } from '../../analysis/report/json.js';
import type { Destination } from '../files/destination.js';
import type { Keep } from '../files/displaced.js';
import { readText } from '../files/read-text.js';
import { Journal } from './journal.js';
import { readEarlier } from './resume.js';

/** Keeps the result that a command is about to replace, with the rows that only its journal has. */
export async function keepEarlier(file: Destination, keep: Keep): Promise<void> {
  if (file.kind !== 'file' || !existsSync(file.target)) return;
  const text = await readText(file.target);
  if (text.trim() === '') return;
  const isPlain = !new Journal(file).exists && !text.includes('"outdated_since"');
  // A result that cannot be read is kept as it is.
  const earlier = isPlain ? undefined : await readEarlier(file, () => {}).catch(() => undefined);
  // The mark is about the path, which the copy leaves.
  delete earlier?.context.outdated_since;
  await keep(file.path, earlier ? formatJson(earlier) : text);
}
