import { formatChange, formatTime } from '../../numbers.js';
import { badge } from '../badges.js';
import { changesChart } from '../charts/changes.js';
import { type Column, marksColumn, nameColumn, numberColumn, textColumn } from '../columns.js';
import { countsOf } from '../counts.js';
import type { Named, PageComparison, PagePair } from '../data.js';
import { type Child, h } from '../dom.js';
import { pairSearch } from '../filter/items.js';
import { caveats } from '../header.js';
import { changeTable } from '../kernels.js';
import { redraw } from '../later.js';
import { picturesCard } from '../pictures.js';
import { keepInPlace } from '../place.js';
import { rowTable } from '../table.js';
import { chartWidth, type Page, type Tab, tabOf } from './tab.js';

const VERDICTS = ['slower', 'faster', 'same', 'unsure', 'lost', 'added', 'not measured'];
/** These say under their name where the change is. */
const MOVED = ['slower', 'faster'];

function columnsOf(comparison: PageComparison): Column<PagePair>[] {
  const time = (side: 'base' | 'next', name: string): Column<PagePair> => {
    const perItem = (pair: PagePair): Child =>
      pair.marks.includes('item counts differ') && h('small', `${formatTime(pair[side]?.perItem ?? 0)} an item`);
    return numberColumn(
      comparison[side],
      (pair) => pair[side]?.time,
      (ns, pair) => [formatTime(ns), perItem(pair)],
      name,
    );
  };
  return [
    {
      ...nameColumn,
      cell: (pair) => [
        ...nameColumn.cell(pair),
        pair.baseId && h('small', `against ${pair.baseId}`),
        MOVED.includes(pair.verdict) && h('small', pair.kernels?.summary),
      ],
    },
    {
      ...textColumn(
        'Verdict',
        ({ verdict }) => VERDICTS.indexOf(verdict),
        (_, { verdict }) => badge(verdict),
      ),
      kind: 'marks',
    },
    { ...marksColumn, title: 'Note' },
    time('base', 'base'),
    time('next', 'new'),
    numberColumn(
      'Change per item',
      ({ change }) => change,
      (change, { verdict }) => h(`b.${verdict}`, formatChange(change)),
      'change',
    ),
    numberColumn(
      'Interval',
      ({ interval }) => interval?.[0],
      (_, { interval }) => interval?.map(formatChange).join(' to '),
    ),
  ];
}

function detailOf({ kernels, verdict }: PagePair): Node {
  const advice = h('p.hint', 'With --profile, the change in each kernel shows here.');
  return h(
    'div',
    !MOVED.includes(verdict) && h('p', kernels?.summary),
    kernels?.lines.length ? changeTable(kernels) : advice,
  );
}

function outcome(comparison: PageComparison, counts: HTMLElement): HTMLElement {
  const { base, next, passed, mean, about, notes, pairs } = comparison;
  const ruling = passed !== undefined && h(passed ? 'span.faster' : 'span.slower', passed ? 'Passed. ' : 'Failed. ');
  const change = formatChange(mean);
  const amount = change === '0.0%' ? 'Equal' : `${change.slice(1)} ${mean > 0 ? 'more' : 'less'}`;
  const hasTimes = pairs.some((pair) => pair.change !== undefined);
  const headline = hasTimes
    ? `${amount} time per item in ${next} ${change === '0.0%' ? 'and' : 'than'} in ${base}`
    : `No times of ${next} could be compared with ${base}`;
  return h(
    'div.card.outcome',
    h('div.top', h('h2', ruling, headline), counts),
    h('p.hint', hasTimes ? `That is the geometric mean of all pairs. ${about}` : about),
    ...caveats(`${notes.length} reasons to read this with care`, notes),
  );
}

export function comparisonTab(page: Page): Tab {
  const { address, data } = page;
  const comparison = page.comparison as PageComparison;
  const search = pairSearch(data, comparison);
  const counts = countsOf({
    states: VERDICTS,
    always: VERDICTS.slice(0, 4),
    search: () => search,
    go: (changes) => address.go(changes),
  });
  const detail = { keyOf: ({ id, kernels }: PagePair) => kernels && id, draw: detailOf };
  const table = rowTable<PagePair>({ rows: comparison.pairs, columns: columnsOf(comparison), detail }, address);
  const chart = h('div.card');
  const draw = (found: readonly Named[], isTyping: boolean): void => {
    const ids = new Set(found.map(({ id }) => id));
    const kept = comparison.pairs.filter(({ id }) => ids.has(id));
    keepInPlace(tab.list, () => counts.show(address.state.filter));
    table.show(kept);
    redraw(isTyping, () =>
      keepInPlace(tab.list, () => {
        const figure = changesChart(kept, comparison, chartWidth(page), (filter) => address.go({ filter }));
        chart.hidden = !figure;
        chart.replaceChildren(figure ?? '');
      }),
    );
  };
  const pictures = comparison.pictures?.map((each) => picturesCard(each, comparison)) ?? [];
  const above = [outcome(comparison, counts.element), ...pictures, chart];
  const tab = tabOf(page, { search, noun: 'row', above, content: table.element, draw });
  return tab;
}
