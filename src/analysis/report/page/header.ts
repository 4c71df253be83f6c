import type { Address } from './address.js';
import { badge } from './badges.js';
import { reasonOf } from './columns.js';
import { type Counts, countsOf } from './counts.js';
import type { PageData, PageHistory, PageRow, PageRun } from './data.js';
import { type Child, definitions, h, isNarrow, seriesColour, swatch } from './dom.js';
import { stepSearch } from './filter/items.js';
import type { Search } from './filter/search.js';

const MOST_FAILURES = 10;
const MOST_OPEN_CAVEATS = 3;

const ROW_STATES = ['measured', 'unverified', 'noisy', 'throttled', 'skipped', 'failed'];
const STEP_STATES = ['slower', 'faster', 'failed', 'still failing', 'skipped', 'recovered'];

function runCounts({ runs }: PageData, run: PageRun, address: Address, search: () => Search<PageRow>): Counts {
  return countsOf({
    states: ROW_STATES,
    // Most drivers do not say, so a count of zero would claim too much.
    always: ROW_STATES.filter((state) => state !== 'throttled'),
    file: runs.length > 1 ? run.label : undefined,
    search,
    go: (changes) => address.go({ ...changes, tab: 'table' }),
  });
}

function stepCounts(history: PageHistory, address: Address): Counts {
  const search = stepSearch(history);
  return countsOf({
    states: STEP_STATES,
    always: [],
    search: () => search,
    go: (changes) => address.go({ ...changes, tab: 'steps' }),
  });
}

function historyCard({ outcome: [headline, ...findings], about, lines }: PageHistory, counts: Child): HTMLElement {
  return h(
    'div.card.outcome',
    h('div.top', h('h2', headline), counts),
    ...findings.map((finding) => h('h3', finding)),
    h('p.hint', about, lines.length > 1 && ' Each card or runtime has its own steps, and counts apart.'),
  );
}

function failures({ runs, rows }: PageData): HTMLElement | false {
  const failed = rows.filter((row) => row.marks.includes('failed'));
  const item = (row: PageRow): HTMLElement =>
    h('li', badge('failed'), runs.length > 1 ? `${row.id} in ${runs[row.run]?.label}` : row.id, reasonOf(row));
  const left = failed.length - MOST_FAILURES;
  const items = [...failed.slice(0, MOST_FAILURES).map(item), left > 0 && h('li', `The table has ${left} more.`)];
  return failed.length > 0 && h('ul.card.failures', ...items);
}

const caveat = (text: string): HTMLElement => h('p.caveat', text);

const foldedCaveats = (summary: string, texts: readonly string[]): HTMLElement =>
  h('details.caveat', h('summary', summary), h('ul', ...texts.map((text) => h('li', text))));

/** A few stand open, and more are folded away under the summary. */
export function caveats(summary: string, texts: readonly string[]): HTMLElement[] {
  return texts.length > MOST_OPEN_CAVEATS ? [foldedCaveats(summary, texts)] : texts.map(caveat);
}

/** The machine and the settings of each run, and whatever must not be overlooked. */
export function header(data: PageData, address: Address, rows: () => Search<PageRow>): Counts {
  const { runs, mismatches, history } = data;
  const counts = history ? [stepCounts(history, address)] : runs.map((run) => runCounts(data, run, address, rows));
  const leftOut = history?.leftOut.map((cause) => `Left out: ${cause}`) ?? [];
  // On a phone, the facts of two runs would fill the first screen.
  const isCramped = runs.length > 1 && isNarrow();
  const card = (run: PageRun, at: number): HTMLElement =>
    h(
      'div.card.run',
      h('div.top', h('h3', runs.length > 1 && swatch(seriesColour(at)), run.label), counts[at]?.element),
      ...run.caveats.map(caveat),
      !isCramped && definitions(run.facts),
      h('details', h('summary', 'All settings'), definitions([...(isCramped ? run.facts : []), ...run.settings])),
    );
  const element = h(
    'header',
    h('h1', h('span.brand', 'primbench'), [...new Set(data.adapters)].join(' and ')),
    history && historyCard(history, counts[0]?.element),
    runs.length > 0 && h('div.runs', ...runs.map(card)),
    ...data.caveats.map(caveat),
    ...caveats(`${leftOut.length} files are left out of this history.`, leftOut),
    mismatches.length > 0 && foldedCaveats('These runs differ in their adapter or settings.', mismatches),
    failures(data),
  );
  return { element, show: (filter) => counts.forEach((each) => each.show(filter)) };
}
