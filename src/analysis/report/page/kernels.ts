// Where the time goes, and where it changed.
import { formatPercent, formatTime } from '../numbers.js';
import { PROFILE_TITLES, profileCells } from '../profile.js';
import type { KernelChanges, ProfileLine } from './data.js';
import { type Child, h } from './dom.js';

function bar(start: number, width: number, tone = ''): HTMLElement {
  const fill = Object.assign(h('i'), { className: tone });
  Object.assign(fill.style, { marginLeft: `${start}%`, width: `${width}%` });
  return h('div', fill);
}

/** Each line has a label, its figures and a bar. */
function grid(titles: readonly string[], lines: readonly (readonly [string, readonly string[], Child])[]): HTMLElement {
  const [name, ...others] = titles;
  const cells = lines.flatMap(([label, figures, last]) => [
    h('span', label),
    ...figures.map((each) => h('b', each)),
    last,
  ]);
  const element = h(
    'div.kernels',
    h('span.title', name),
    ...others.map((title) => h('b.title', title)),
    h('div'),
    ...cells,
  );
  element.style.setProperty('--figures', String(others.length));
  return element;
}

export function kernelTable(lines: readonly ProfileLine[]): HTMLElement {
  return grid(
    ['Kernel', ...PROFILE_TITLES],
    lines.map((line) => [line.label, profileCells(line), bar(0, line.percent)]),
  );
}

/** Each pass of a call, with a bar that starts where the one before it ends. */
export function passTable(lines: readonly ProfileLine[]): HTMLElement {
  let done = 0;
  const cells = lines.flatMap(({ label, ns, percent }) => {
    done += percent;
    return [h('span', label), h('b', formatTime(ns)), h('b', formatPercent(percent)), bar(done - percent, percent)];
  });
  return h('div.profile', ...cells);
}

/** A bar goes right from the middle for time that a kernel adds, and left for time that it saves. */
export function changeTable({ titles, lines }: KernelChanges): HTMLElement {
  const most = lines.reduce((largest, { ns }) => Math.max(largest, Math.abs(ns)), 1);
  const names = titles.map((title) => title.replace('>', ''));
  return grid(
    [...names.slice(-1), ...names.slice(0, -1)],
    lines.map(({ ns, cells }) => {
      const width = (50 * Math.abs(ns)) / most;
      return [
        cells.at(-1) ?? '',
        cells.slice(0, -1),
        ns < 0 ? bar(50 - width, width, 'faster') : bar(50, width, 'slower'),
      ];
    }),
  );
}
