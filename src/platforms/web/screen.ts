// What the page of --runtime remote shows.
import { h } from '../../analysis/report/page/dom.js';
import { count } from '../../analysis/report/text.js';
import type { Display } from '../../protocol/display.js';

const part = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

let ending: Display & { part: 'end' } = { part: 'end', text: 'The command has ended.' };

const itemOf = ({ kind, name, figure, detail }: Omit<Display & { part: 'row' }, 'part'>): HTMLElement =>
  h(`li.${kind}`, h('span', name), h('b', figure), h('p', detail));

export function say(text: string, isProblem = false): void {
  Object.assign(part('status'), { textContent: text, className: isProblem ? 'problem' : '' });
}

/** Shows the page's one button, until it is tapped. */
export function tapOn(label: string): Promise<void> {
  const button = Object.assign(part('start'), { textContent: label, hidden: false });
  return new Promise((resolve) => (button.onclick = () => ((button.hidden = true), resolve())));
}

export function show(display: Display): void {
  if (display.part === 'title') {
    document.title = `${display.title} · primbench`;
    part('title').textContent = display.title;
    part('detail').textContent = display.detail;
    part('failures').replaceChildren(
      ...display.failures.map(({ name, reason }) =>
        itemOf({ kind: 'failed', name, figure: 'did not load', detail: reason }),
      ),
    );
  } else if (display.part === 'adapter') {
    part('adapter').textContent = `Adapter: ${display.name}`;
    part('software').hidden = !display.isSoftware;
  } else if (display.part === 'progress') {
    Object.assign(part<HTMLProgressElement>('bar'), { max: display.total, value: display.done });
    part('current').textContent = `${display.done + 1} of ${display.total}: ${display.name}`;
    part('working').hidden = false;
  } else if (display.part === 'row') part('rows').prepend(itemOf(display));
  else ending = display;
}

/** The last words: why the page has stopped, or else how the command has ended. */
export function finish(problem?: string): void {
  part('working').hidden = true;
  if (problem !== undefined) return say(problem, true);
  const failures = part('failures').childElementCount;
  const unloaded = failures > 0 ? ` ${count(failures, 'plugin')} did not load.` : '';
  say(`${ending.text}${unloaded} You can close this page.`, ending.isProblem || failures > 0);
}
