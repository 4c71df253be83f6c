// Why a capture failed, and what to do next.
import { count } from '../../analysis/report/text.js';
import { ExitCode, PrimbenchError } from '../../base/errors.js';
import { withoutQueries } from '../../base/without-queries.js';
import type { Report } from '../../protocol/recorder.js';

export type Subject = 'page' | 'script';

export const failure = (...lines: string[]): PrimbenchError =>
  new PrimbenchError(lines.filter(Boolean).join('\n'), ExitCode.failed);

const LONGEST_QUOTE = 12;

/** What a program or WebGPU said. */
export const quoted = (text: string): string =>
  withoutQueries(text)
    .trim()
    .split('\n')
    .slice(0, LONGEST_QUOTE)
    .map((line) => `  ${line.slice(0, 300)}`.trimEnd())
    .join('\n');

export const threw = (subject: Subject, error: string): PrimbenchError =>
  failure(`The ${subject} stopped with an error:`, quoted(error), 'Fix that, and capture it again.');

/** `clues` are what went wrong on the way, such as files that did not load. */
export function noWork(subject: Subject, hasDevice: boolean, clues: readonly string[]): PrimbenchError {
  const next =
    subject === 'page'
      ? 'If it waits for a click, pass --headed. If it starts late, raise --idle.'
      : 'It must use navigator.gpu or import "webgpu", on its main thread. If it starts late, raise --idle.';
  const what = hasDevice ? 'made a WebGPU device, but submitted no work' : 'did not ask for a WebGPU device';
  return failure(`The ${subject} ${what}.`, ...clues.map(quoted), next);
}

export function tooSlow(subject: Subject, secs: number, frames: number, hasWork: boolean): PrimbenchError {
  if (frames > 0)
    return failure(
      `The ${subject} drew ${count(frames, 'frame')}, and the next did not come in ${secs} s.`,
      'If its frames are that slow, raise --timeout, or make them smaller with --viewport.',
    );
  if (!hasWork)
    return failure(
      `The ${subject} was still loading or busy after ${secs} s, and had submitted no WebGPU work.`,
      'If it needs that long, raise --timeout.',
    );
  return failure(
    `The ${subject} was still at work after ${secs} s, with no frame loop.`,
    'If it is compiling or ends later, raise --timeout. If it never ends, have it wait for requestAnimationFrame between its steps.',
  );
}

export function faultOf(
  subject: Subject,
  { fault, frames, detail }: Extract<Report, { type: 'failed' }>,
  wanted: number,
): PrimbenchError {
  switch (fault) {
    case 'lost':
      return failure(
        `The ${subject}'s WebGPU device was lost after ${count(frames, 'frame')}:`,
        quoted(detail),
        'A shader may have run too long, or memory may have run out. Try a smaller --viewport or workload, or another --adapter.',
      );
    case 'invalid':
      return failure(
        `WebGPU refused some of the ${subject}'s work. Its first error was:`,
        quoted(detail),
        'Fix that, and capture it again.',
      );
    case 'stopped': {
      const kept = Math.min(wanted, frames);
      const flags = `--skip ${frames - kept}${kept < wanted ? ` --frames ${kept}` : ''}`;
      return failure(
        `The ${subject} drew ${count(frames, 'frame')}, and then no more.`,
        `To keep the last, pass ${flags}.${subject === 'page' ? ' If it draws only on input, pass --headed.' : ''}`,
      );
    }
    case 'no-work':
      return noWork(subject, true, detail ? [detail] : []);
    case 'unreadable':
      return failure(
        'A buffer or a texture could not be read back:',
        quoted(detail),
        'If memory ran out, keep fewer --frames, or try a smaller --viewport or workload.',
      );
  }
}
