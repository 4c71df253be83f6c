import type { Address } from './address.js';
import { badge, tile } from './badges.js';
import { reasonOf } from './columns.js';
import type { PageData, PageRow, PageRun } from './data.js';
import { definitions, h, isNarrow, seriesColour, swatch } from './dom.js';

const MOST_FAILURES = 10;

/** Counts of a run's rows in each state. A click lists those rows. */
function counts({ runs, rows: all }: PageData, at: number, address: Address): HTMLElement {
  const rows = all.filter((row) => row.run === at);
  const file = runs.length > 1 ? `file:${runs[at]?.label} ` : '';
  const marked = (mark: string): HTMLElement => {
    const amount = rows.filter((row) => (mark === 'measured' ? row.figures : row.marks.includes(mark))).length;
    return tile(mark, amount, () => address.go({ tab: 'table', filter: `${file}is:${mark}`, row: '' }));
  };
  // Most drivers do not say, so a count of zero would claim too much.
  const throttled = rows.some((row) => row.marks.includes('throttled')) ? ['throttled'] : [];
  return h('div.counts', ...['measured', 'unverified', 'noisy', ...throttled, 'skipped', 'failed'].map(marked));
}

function failures({ runs, rows }: PageData): HTMLElement | false {
  const failed = rows.filter((row) => row.marks.includes('failed'));
  const item = (row: PageRow): HTMLElement =>
    h('li', badge('failed'), runs.length > 1 ? `${row.id} in ${runs[row.run]?.label}` : row.id, reasonOf(row));
  const left = failed.length - MOST_FAILURES;
  const items = [...failed.slice(0, MOST_FAILURES).map(item), left > 0 && h('li', `The table has ${left} more.`)];
  return failed.length > 0 && h('ul.card.failures', ...items);
}

export const caveat = (text: string): HTMLElement => h('p.caveat', text);

export const foldedCaveats = (summary: string, texts: readonly string[]): HTMLElement =>
  h('details.caveat', h('summary', summary), h('ul', ...texts.map((text) => h('li', text))));

/** The machine and the settings of each run, and whatever must not be overlooked. */
export function header(data: PageData, address: Address): HTMLElement {
  const { runs, mismatches, history } = data;
  // On a phone, the facts of two runs would fill the first screen.
  const isCramped = runs.length > 1 && isNarrow();
  const card = (run: PageRun, at: number): HTMLElement =>
    h(
      'div.card.run',
      h('div.top', h('h3', runs.length > 1 && swatch(seriesColour(at)), run.label), counts(data, at, address)),
      ...run.caveats.map(caveat),
      !isCramped && definitions(run.facts),
      h('details', h('summary', 'All settings'), definitions([...(isCramped ? run.facts : []), ...run.settings])),
    );
  return h(
    'header',
    h('h1', h('span.brand', 'primbench'), [...new Set(data.adapters)].join(' and ')),
    history && h('div.card.outcome', h('h2', history.outcome), h('p.hint', history.about)),
    runs.length > 0 && h('div.runs', ...runs.map(card)),
    ...data.caveats.map(caveat),
    mismatches.length > 0 && foldedCaveats('These runs differ in their adapter or settings.', mismatches),
    failures(data),
  );
}
