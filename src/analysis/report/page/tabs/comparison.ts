import { formatChange, formatTime } from '../../numbers.js';
import { badge, tile } from '../badges.js';
import { changesChart } from '../charts/changes.js';
import { type Column, marksColumn, nameColumn, numberColumn, textColumn } from '../columns.js';
import type { PageComparison, PagePair } from '../data.js';
import { type Child, h, keepInPlace } from '../dom.js';
import type { Facet } from '../filter/vocabulary.js';
import { caveat, foldedCaveats } from '../header.js';
import { changeTable } from '../kernels.js';
import { redraw } from '../later.js';
import { picturesCard } from '../pictures.js';
import { rowTable } from '../table.js';
import { chartWidth, type Page, select, type Tab, tabOf } from './tab.js';

const VERDICTS = ['slower', 'faster', 'same', 'unsure', 'lost', 'added'];
/** These say under their name where the change is. */
const MOVED = ['slower', 'faster'];
const MOST_OPEN_NOTES = 3;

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

function outcome({ address }: Page, comparison: PageComparison): HTMLElement {
  const { base, next, passed, mean, about, notes, pairs } = comparison;
  const tiles = VERDICTS.flatMap((verdict, at) => {
    const amount = pairs.filter((pair) => pair.verdict === verdict || pair.marks.includes(verdict)).length;
    return amount > 0 || at < 4 ? tile(verdict, amount, () => address.go({ filter: `is:${verdict}` })) : [];
  });
  const ruling = passed !== undefined && h(passed ? 'span.faster' : 'span.slower', passed ? 'Passed. ' : 'Failed. ');
  const change = formatChange(mean);
  const amount = change === '0.0%' ? 'Equal' : `${change.slice(1)} ${mean > 0 ? 'more' : 'less'}`;
  const hasTimes = pairs.some((pair) => pair.change !== undefined);
  const headline = hasTimes
    ? `${amount} time per item in ${next} ${change === '0.0%' ? 'and' : 'than'} in ${base}`
    : `No times of ${next} could be compared with ${base}`;
  return h(
    'div.card.outcome',
    h('div.top', h('h2', ruling, headline), h('div.counts', ...tiles)),
    h('p.hint', hasTimes ? `That is the geometric mean of all pairs. ${about}` : about),
    ...(notes.length > MOST_OPEN_NOTES
      ? [foldedCaveats(`${notes.length} reasons to read this with care`, notes)]
      : notes.map(caveat)),
  );
}

export function comparisonTab(page: Page): Tab {
  const { address, data } = page;
  const comparison = page.comparison as PageComparison;
  const { pairs, base, next, files } = comparison;
  const options = data.comparisons.map((each, at): [string, string] => [
    String(at),
    `${each.next} against ${each.base}`,
  ]);
  const picker = select('Which files are compared', options, (pair) => address.go({ pair }));
  const sizes = new Map(data.rows.filter(({ run }) => files?.includes(run)).map(({ id, size }) => [id, size]));
  const items = pairs.map((pair) => ({ ...pair, size: sizes.get(pair.id) }));
  const facetsOf = ({ verdict }: PagePair): Facet[] => [
    ['is', verdict],
    ...(verdict === 'lost' ? [base] : verdict === 'added' ? [next] : [base, next]).map((file): Facet => ['file', file]),
  ];
  const detail = { keyOf: ({ id, kernels }: PagePair) => kernels && id, draw: detailOf };
  const table = rowTable<PagePair>({ rows: items, columns: columnsOf(comparison), detail }, address);
  const chart = h('div.card');
  const draw = (kept: readonly PagePair[], isTyping: boolean): void => {
    picker.value = String(data.comparisons.indexOf(comparison));
    table.show(kept);
    redraw(isTyping, () =>
      keepInPlace(tab.list, () => {
        const figure = changesChart(kept, comparison, chartWidth(page), (filter) => address.go({ filter }));
        chart.hidden = !figure;
        chart.replaceChildren(figure ?? '');
      }),
    );
  };
  const controls = options.length > 1 ? [picker] : [];
  const pictures = comparison.pictures?.map((each) => picturesCard(each, comparison)) ?? [];
  const above = [outcome(page, comparison), ...pictures, chart];
  const tab = tabOf<PagePair>(page, { items, noun: 'row', facetsOf, above, content: table.element, controls, draw });
  return tab;
}
