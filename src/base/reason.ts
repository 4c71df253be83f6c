import { maskUrls } from './mask-secrets.js';

const MAX_LENGTH = 4000;
// V8 writes `at name (file:1:2)`, and Firefox and Safari `name@file:1:2`.
const FRAME = /^\s+at (.*:\d+:\d+\)?)$|^([^\s@]*)@(\w+:\S+:\d+:\d+)$/gm;
const STACK = /(\n {4}at .*)+$/;

let showsStacks = false;

/** From here on, reasons in this process keep their whole stack. */
export function showStacks(): void {
  showsStacks = true;
}

function framesOf({ stack = '' }: Error): string[] {
  return [...stack.matchAll(FRAME)].map(
    ([, frame, name, file]) => frame ?? (name ? `${name} (${file})` : (file ?? '')),
  );
}

/** The folders of the runner's and the library's code, as frames spell them. In a bundle there are none. */
const [, root, slash] = /([^(]*)src([\\/])base[\\/]reason\.[jt]s:/.exec(framesOf(new Error())[0] ?? '') ?? [];
const ownFolders = root ? [`${root}src${slash}`, `${root}primitives${slash}src${slash}`] : [];

/** Only the author's files, and their dependencies, have a path. */
function isForeign(frame: string): boolean {
  return (
    /[\\/]/.test(frame) &&
    !/(^|\()(node|ext):|@oclif[\\/]core/.test(frame) &&
    !ownFolders.some((own) => frame.includes(own))
  );
}

/** An error as a row's reason, with the place where it was thrown unless `isPlaced` is false. */
export function reasonOf(error: unknown, isPlaced = true): string {
  if (!(error instanceof Error)) return maskUrls(String(error)).slice(0, MAX_LENGTH);
  const isSlip = [TypeError, ReferenceError, RangeError].some((kind) => error instanceof kind);
  const whole = maskUrls(String(error.message));
  const message = whole.length > MAX_LENGTH ? `${whole.slice(0, MAX_LENGTH)}…` : whole;
  const head = message === '' ? `${error.name} without a message` : isSlip ? `${error.name}: ${message}` : message;
  const frames = isPlaced ? framesOf(error).slice(0, 30) : [];
  return shortened([head, ...frames.map((frame) => frame.slice(-400))].join('\n    at '));
}

/** Cuts a reason's stack down to the innermost line of the author's own, unless stacks are shown. */
export function shortened(reason: string): string {
  if (showsStacks) return reason;
  return reason.replace(STACK, (stack) => {
    const frames = stack.split('\n    at ').filter(isForeign);
    const place = frames.find((frame) => !frame.includes('node_modules')) ?? frames[0];
    return place ? `, at ${place}` : '';
  });
}

/** The lines to put under a message that has its place already. There are none unless stacks are shown. */
export function wholeStackOf(error: unknown): string {
  return showsStacks && error instanceof Error ? ['', ...framesOf(error)].join('\n    at ') : '';
}
