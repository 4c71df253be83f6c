import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseBy } from '../compare/pair.js';
import { interruptible } from '../run/interrupt.js';
import { versionsOf } from './base.js';
import { Job } from './job.js';
import type { AbOptions } from './options.js';
import { withScratch } from './scratch.js';
import { View } from './view.js';
import { watchSaves } from './watch.js';

async function compareOnce(job: Job): Promise<boolean> {
  const [comparison] = await job.compare(await job.snapshots());
  await job.options.print(comparison);
  const tally = Object.entries(comparison.counts).map(([verdict, amount]) => `${amount} ${verdict}`);
  job.options.runtime.show?.({ part: 'end', text: `${tally.join(', ')}.` });
  return comparison.passed;
}

async function compareIn(scratch: string, options: AbOptions, signal: AbortSignal): Promise<boolean> {
  const view = new View(options.colours, options.runtime);
  const installer = { cache: join(options.dataDir, 'dependencies'), signal, note: view.note };
  let job: Job | undefined;
  try {
    job = new Job(options, await versionsOf(options, scratch, installer), scratch, signal, view);
    return options.watch ? (await watchSaves(job), true) : await compareOnce(job);
  } catch (error) {
    // Ctrl-C reaches git and the bundler too, whose failures are then no news.
    signal.throwIfAborted();
    throw error;
  } finally {
    await job?.stop();
  }
}

/** `primbench ab`. Says whether the comparison passed. */
export function ab(options: AbOptions): Promise<boolean> {
  if (options.by !== undefined) parseBy(options.by);
  return interruptible((signal) => withScratch(tmpdir(), (scratch) => compareIn(scratch, options, signal)));
}
