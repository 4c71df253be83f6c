import type { Run } from './model.js';
import { type Layout, parseResult } from './parse.js';
import { labelOf, readText } from './read-text.js';

/** Reads and checks a result file, or stdin for `-`. */
export async function readRun(path: string): Promise<Run & { layout: Layout }> {
  const label = labelOf(path);
  return { label, ...parseResult(await readText(path), label) };
}
