import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseBy } from '../../analysis/compare/pair.js';
import { withScratch } from '../files/scratch.js';
import { interruptible } from '../run/interrupt.js';
import { Comparer } from './comparer.js';
import type { AbOptions } from './options.js';
import { versionsOf } from './versions/index.js';
import { View } from './view.js';
import { watchSaves } from './watch.js';

async function compareOnce(comparer: Comparer): Promise<boolean> {
  const [comparison] = await comparer.compare(await comparer.snapshots());
  await comparer.options.print(comparison);
  const tally = Object.entries(comparison.counts).map(([verdict, amount]) => `${amount} ${verdict}`);
  comparer.options.runtime.show?.({ part: 'end', text: `${tally.join(', ')}.` });
  return comparison.passed;
}

async function compareIn(scratch: string, options: AbOptions, signal: AbortSignal): Promise<boolean> {
  const view = new View(options.colours, options.runtime);
  const installer = { cache: join(options.dataDir, 'dependencies'), signal, note: view.note };
  let comparer: Comparer | undefined;
  try {
    comparer = new Comparer(options, await versionsOf(options, scratch, installer), scratch, signal, view);
    return options.watch ? (await watchSaves(comparer), true) : await compareOnce(comparer);
  } catch (error) {
    // Ctrl-C reaches git and the bundler too, whose failures are then no news.
    signal.throwIfAborted();
    throw error;
  } finally {
    await comparer?.stop();
  }
}

/** `primbench ab`. Says whether the comparison passed. */
export function ab(options: AbOptions): Promise<boolean> {
  if (options.by !== undefined) parseBy(options.by);
  return interruptible((signal) => withScratch(tmpdir(), (scratch) => compareIn(scratch, options, signal)));
}
