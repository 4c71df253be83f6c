// The page that a person opens for --runtime remote.
import { h } from '../../analysis/report/page/dom.js';
import { messageOf } from '../../base/errors.js';
import type { Display } from '../../protocol/display.js';
import { findAdapters } from './adapters.js';
import { Relay } from './relay.js';

const MEASURING = 'Measuring. Keep this page in front: nothing is timed while it is hidden.';
const UNREACHABLE = 'The command cannot be reached. If it is still running, this goes on when the network is back.';

const site = new URL('.', import.meta.url);
const part = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
let lastWords = 'The command has ended.';

function say(text: string, isProblem = false): void {
  Object.assign(part('status'), { textContent: text, className: isProblem ? 'problem' : '' });
}

function show(display: Display): void {
  if (display.part === 'title') {
    document.title = `${display.title} · primbench`;
    part('title').textContent = display.title;
    part('detail').textContent = display.detail;
  } else if (display.part === 'progress') {
    Object.assign(part<HTMLProgressElement>('bar'), { max: display.total, value: display.done });
    part('current').textContent = `${display.done + 1} of ${display.total}: ${display.name}`;
    part('working').hidden = false;
  } else if (display.part === 'row') {
    part('rows').prepend(
      h(`li.${display.kind}`, h('span', display.name), h('b', display.figure), h('p', display.detail)),
    );
  } else lastWords = display.text;
}

/** The system takes the lock back whenever the page is hidden. It gives the way to let go for good. */
function keepAwake(): () => void {
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  const request = (): void =>
    void (document.hidden || (lock = navigator.wakeLock?.request('screen').catch(() => undefined)));
  document.addEventListener('visibilitychange', request);
  request();
  return () => {
    document.removeEventListener('visibilitychange', request);
    void lock?.then((held) => held?.release());
  };
}

async function measure(visitor: string): Promise<void> {
  part('start').hidden = true;
  say(MEASURING);
  const relay = new Relay(site, {
    show,
    reach: (isReachable) => say(isReachable ? MEASURING : UNREACHABLE, !isReachable),
  });
  document.addEventListener('visibilitychange', () => relay.setHidden(document.hidden));
  const letSleep = keepAwake();
  try {
    await relay.run(visitor, document.hidden);
    say(`${lastWords} You can close this page.`);
  } catch (error) {
    say(messageOf(error), true);
  }
  part('working').hidden = true;
  letSleep();
}

const title = (await (await fetch(new URL('title.json', site))).json()) as Display | null;
if (title) show(title);
const { problem } = await findAdapters();
// A visitor that has tapped once is known again after a reload, and goes on at once.
const known = localStorage.getItem(site.pathname);
if (problem) say(problem, true);
else if (known) await measure(known);
else {
  say("This runs the command's benchmarks on this device's GPU, and sends the results back.");
  part('start').hidden = false;
  part('start').onclick = () => {
    const visitor = crypto.randomUUID();
    localStorage.setItem(site.pathname, visitor);
    void measure(visitor);
  };
}
