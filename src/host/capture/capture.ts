import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { safeLines } from '../../analysis/report/text.js';
import { UsageError } from '../../base/errors.js';
import { type Capture, CAPTURE_FORMAT, CAPTURE_VERSION } from '../../protocol/capture.js';
import { patiently } from '../files/held.js';
import { withScratch } from '../files/scratch.js';
import { interruptible } from '../run/interrupt.js';
import type { Colours } from '../terminal/colours.js';
import { StatusLine } from '../terminal/status-line.js';
import { quoted } from './endings.js';
import { checkReplaceable, moveIntoPlace, placeOf, writeCapture } from './folder.js';
import type { CaptureOptions, Job } from './job.js';
import type { Target } from './target.js';
import { Watcher } from './watcher.js';

/** How long a virus scanner may take over the new files. */
const SCANNED_MS = 60_000;

async function record(
  target: Target,
  options: CaptureOptions,
  folder: string,
  status: StatusLine,
  signal: AbortSignal,
): Promise<Capture> {
  const { skip, frames, seed, headed } = options;
  const subject = target.kind === 'script' ? 'script' : 'page';
  let watcher: Watcher | undefined;
  const job: Job = {
    options,
    folder,
    signal,
    settings: { frames, seed, isShown: !!headed, ...(!headed && { skip }) },
    note: (line) => status.note(safeLines(line)),
    watch() {
      const { fail } = (watcher = new Watcher(subject, { ...options, waitsForStart: !!headed }, (text) =>
        status.show(text),
      ));
      signal.throwIfAborted();
      signal.addEventListener('abort', () => fail(signal.reason));
      return watcher;
    },
  };
  status.show(safeLines(`Capturing ${target.source}`));
  const recorded =
    target.kind === 'script'
      ? await (await import('./script.js')).recordScript(target.path, job)
      : await (await import('./page.js')).recordPage(target, job);
  if (watcher?.wentIdle && recorded.skip === undefined)
    job.note(`The ${subject} went idle, so the capture ends there. If more work follows a pause, raise --idle.`);
  const [error] = watcher?.survived ?? [];
  if (error) job.note(`Warning: The ${subject} went on after this error:\n${quoted(error)}`);
  for (const sentence of recorded.omitted ?? []) job.note(`Warning: Not captured: ${sentence}`);
  const { name, source } = target;
  const runtime = subject === 'page' ? 'chrome' : 'node';
  return { format: CAPTURE_FORMAT, schema_version: CAPTURE_VERSION, name, source, runtime, seed, ...recorded };
}

/** Makes the folder `out`, whole or not at all. */
export async function capture(
  target: Target,
  options: CaptureOptions,
  out: string,
  colours: Colours,
): Promise<Capture> {
  const status = new StatusLine(colours);
  try {
    checkReplaceable(out);
    const parent = dirname(placeOf(out));
    await mkdir(parent, { recursive: true });
    return await interruptible((signal) =>
      withScratch(
        parent,
        async (scratch) => {
          const folder = join(scratch, 'new');
          const made = await record(target, options, folder, status, signal);
          await writeCapture(folder, made);
          signal.throwIfAborted();
          await patiently(() => moveIntoPlace(folder, out, join(scratch, 'old')), SCANNED_MS);
          return made;
        },
        '.primbench-capture',
      ),
    );
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UsageError(
      `${out} could not be written (${error.message}). Make room, or name another folder with --out.`,
    );
  } finally {
    status.clear();
  }
}
