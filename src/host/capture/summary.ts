import { join } from 'node:path';
import { formatSize } from '../../analysis/report/numbers.js';
import { count, shellWord } from '../../analysis/report/text.js';
import type { Capture, Command, Reference } from '../../protocol/capture.js';

/** A bundle's commands count each time that it is executed. */
function tally(objects: Capture['objects'], commands: readonly Command[], method: RegExp): number {
  let total = 0;
  for (const [called, bundles] of commands) {
    if (method.test(String(called))) total++;
    if (called !== 'executeBundles') continue;
    for (const bundle of (bundles as Reference[]).map(({ $ }) => objects[$]))
      if (bundle?.kind === 'renderBundle') total += tally(objects, bundle.commands, method);
  }
  return total;
}

function framesOf({ name, skip, frames }: Capture): string {
  if (skip === undefined) return `all the work of ${name}, which has no frame loop,`;
  return `${frames === 1 ? 'frame' : `frames ${skip + 1} to`} ${skip + frames} of ${name}`;
}

/** What a capture holds, in two lines. */
export function contentsOf(capture: Capture): string {
  const { adapter, steps, objects, data } = capture;
  const submits = steps.filter((step) => step.kind === 'submit');
  const commands = submits.flatMap((step) => step.commands);
  const dispatches = tally(objects, commands, /^dispatch/);
  const shaders = new Set(objects.flatMap((object) => (object.kind === 'shaderModule' ? object.file : [])));
  const parts = [
    count(submits.length, 'submit'),
    `${dispatches} ${dispatches === 1 ? 'dispatch' : 'dispatches'}`,
    count(tally(objects, commands, /^draw/), 'draw'),
    count(shaders.size, 'shader'),
    `${formatSize(data.reduce((sum, { size }) => sum + size, 0))} of data`,
  ];
  return `Captured ${framesOf(capture)} on ${adapter.name}.\n${parts.join(', ')}.`;
}

export function summaryOf(capture: Capture, out: string): string {
  return [
    `${contentsOf(capture)} Saved to ${out}.`,
    `  Measure it:   primbench run ${shellWord(out)} --profile`,
    `  Try an edit:  primbench ab ${shellWord(out)} --watch, and change a file in ${join(out, 'shaders')}`,
  ].join('\n');
}
