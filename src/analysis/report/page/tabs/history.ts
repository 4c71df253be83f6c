import { groupBy } from '../../../../base/group-by.js';
import { formatChange, formatTime } from '../../numbers.js';
import { compareLists } from '../../order.js';
import { badge } from '../badges.js';
import { stepCountsChart } from '../charts/step-counts.js';
import { timeline, timelinesChart } from '../charts/timeline.js';
import { type Column, marksColumn, nameColumn, numberColumn, textColumn } from '../columns.js';
import type { Named, PageHistory, PageSeries, PageStep } from '../data.js';
import { type Child, h, keepInPlace, seriesColour, swatch } from '../dom.js';
import type { Facet } from '../filter/vocabulary.js';
import { redraw } from '../later.js';
import { rowTable } from '../table.js';
import { chartWidth, type Page, type Tab, tabOf } from './tab.js';

type StepRow = Named & PageStep & { readonly series: PageSeries };

function facetsOf({ lines, commits }: PageHistory, line: number, steps: readonly PageStep[]): Facet[] {
  return [
    ['adapter', lines[line]?.adapter ?? ''],
    ['runtime', lines[line]?.runtime ?? ''],
    ...steps.flatMap(({ to, verdict, marks }): Facet[] => [
      ['commit', commits[to]?.label ?? ''],
      ...['stepped', verdict, ...marks].map((state): Facet => ['is', state]),
    ]),
  ];
}

const newestStep = ({ steps }: PageSeries): number => steps.at(-1)?.to ?? -1;

/** A chart for each row, those that stepped last coming first. */
export function historyTab(history: PageHistory, page: Page): Tab {
  const items = history.series
    .map((series) => ({ series, key: nameColumn.key(series) as string[] }))
    .sort((a, b) => newestStep(b.series) - newestStep(a.series) || compareLists(a.key, b.key))
    .map(({ series }) => series);
  const [overview, content] = [h('div.card'), h('div.card')];
  const showCommit = (label: string): void => page.address.go({ tab: 'steps', filter: `commit:${label}` });
  const draw = (kept: readonly PageSeries[], isTyping: boolean): void =>
    redraw(isTyping, () => {
      const [width, steps] = [chartWidth(page), kept.flatMap((series) => series.steps)];
      keepInPlace(tab.list, () => {
        overview.hidden = steps.length === 0;
        overview.replaceChildren(steps.length > 0 ? stepCountsChart(steps, history, width, showCommit) : '');
      });
      content.hidden = kept.length === 0;
      content.replaceChildren(timelinesChart([...groupBy(kept, ({ id }) => id).values()], history, width));
    });
  const facets = ({ line, steps }: PageSeries): Facet[] => facetsOf(history, line, steps);
  const tab = tabOf(page, { items, noun: 'curve', facetsOf: facets, above: [overview], content, draw });
  return tab;
}

function columnsOf({ commits, lines }: PageHistory): Column<StepRow>[] {
  const commit = (at: number, { from }: StepRow): Child[] => {
    const { label, subject, date = '' } = commits[at] ?? {};
    const gap = at - from > 1 && h('small', `or since ${commits[from]?.label}`);
    return [h('code', label), ` ${date.slice(0, 10)}`, subject && h('small', subject), gap];
  };
  const line = (at: number): Child[] => [swatch(seriesColour(at)), lines[at]?.label];
  return [
    nameColumn,
    {
      ...marksColumn,
      title: 'Step',
      key: (row) => [row.verdict, ...row.marks],
      cell: (row) => [badge(row.verdict), ...marksColumn.cell(row)],
    },
    textColumn('Commit', ({ to }) => to, commit),
    textColumn('Line', ({ series }) => (lines.length > 1 ? series.line : undefined), line),
    numberColumn('Before', ({ before }) => before, formatTime),
    numberColumn('After', ({ after }) => after, formatTime),
    numberColumn(
      'Change',
      ({ change }) => change,
      (change, { verdict }) => h(`b.${verdict}`, formatChange(change)),
    ),
  ];
}

/** The steps as a table: the newest commit first, and in it the worst step. */
export function stepsTab(history: PageHistory, page: Page): Tab {
  const rows = history.series
    .flatMap((series) => series.steps.map((step): StepRow => ({ ...series, ...step, series })))
    .sort((a, b) => b.to - a.to || b.change - a.change);
  const detail = {
    keyOf: ({ series, to, id }: StepRow): string => `${series.line}/${history.commits[to]?.label}/${id}`,
    draw: ({ series }: StepRow, width: number): Node => h('div.panel', timeline([series], history, width)),
  };
  const table = rowTable({ rows, columns: columnsOf(history), detail }, page.address);
  const facets = (row: StepRow): Facet[] => facetsOf(history, row.series.line, [row]);
  return tabOf(page, { items: rows, noun: 'step', facetsOf: facets, content: table.element, draw: table.show });
}
