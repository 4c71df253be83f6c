import type { PageData, PageRow, PageRun } from './data.js';
import { h, seriesColour, swatch } from './dom.js';
import { badge } from './table.js';

const MOST_FAILURES = 10;

function definitions(entries: PageRun['facts']): HTMLElement {
  return h('dl', ...entries.map(([name, value]) => h('div', h('dt', name), h('dd', value))));
}

/** Counts of the rows in each state. A click filters by that state. */
function counts(rows: readonly PageRow[], setFilter: (text: string) => void): HTMLElement {
  const tile = (label: string, amount: number, filter: string): HTMLElement => {
    const button = h(`button.count.${amount > 0 ? label : 'none'}`, h('b', String(amount)), ` ${label}`);
    button.disabled = amount === 0;
    button.onclick = () => setFilter(filter);
    return button;
  };
  const marked = (mark: string): HTMLElement =>
    tile(mark, rows.filter((row) => row.marks.includes(mark)).length, `is:${mark}`);
  const measured = tile('measured', rows.filter((row) => row.figures).length, '');
  // Most drivers do not say, so a count of zero would claim too much.
  const throttled = rows.some((row) => row.marks.includes('throttled')) ? ['throttled'] : [];
  return h('div.counts', measured, ...['unverified', 'noisy', ...throttled, 'skipped', 'failed'].map(marked));
}

function failures({ runs, rows }: PageData): HTMLElement | false {
  const failed = rows.filter((row) => row.marks.includes('failed'));
  const item = ({ run, id, reason }: PageRow): HTMLElement =>
    h('li', badge('failed'), runs.length > 1 ? `${id} in ${runs[run]?.label}` : id, h('div.reason', reason));
  const left = failed.length - MOST_FAILURES;
  const items = [...failed.slice(0, MOST_FAILURES).map(item), left > 0 && h('li', `The table has ${left} more.`)];
  return failed.length > 0 && h('ul.card.failures', ...items);
}

/** The machine and the settings of each run, and whatever must not be overlooked. */
export function header(data: PageData, setFilter: (text: string) => void): HTMLElement {
  const { runs, rows, mismatches } = data;
  const card = (run: PageRun, at: number): HTMLElement =>
    h(
      'div.card.run',
      h(
        'div.top',
        h('h3', runs.length > 1 && swatch(seriesColour(at)), run.label),
        counts(
          rows.filter((row) => row.run === at),
          setFilter,
        ),
      ),
      ...run.caveats.map((caveat) => h('p.caveat', caveat)),
      definitions(run.facts),
      h('details', h('summary', 'All settings'), definitions(run.settings)),
    );
  const list = h('ul', ...mismatches.map((mismatch) => h('li', mismatch)));
  return h(
    'header',
    h('h1', h('span.brand', 'primbench'), [...new Set(runs.map((run) => run.adapter))].join(' and ')),
    ...runs.map(card),
    mismatches.length > 0 && h('details.caveat', h('summary', 'These runs differ in their adapter or settings.'), list),
    failures(data),
  );
}
