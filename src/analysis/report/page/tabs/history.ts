import { groupBy } from '../../../../base/group-by.js';
import { formatChange, formatTime } from '../../numbers.js';
import { compareLists } from '../../order.js';
import { badge } from '../badges.js';
import { stepCountsChart } from '../charts/step-counts.js';
import { timeline } from '../charts/timeline.js';
import { timelinesChart } from '../charts/timelines.js';
import { type Column, marksColumn, nameColumn, numberColumn, textColumn } from '../columns.js';
import type { PageHistory, PageSeries } from '../data.js';
import { type Child, h, seriesColour, swatch } from '../dom.js';
import { isGradual, isStep, type Moment, momentFacets, type StepRow, stepRows, stepSearch } from '../filter/items.js';
import { searchOf } from '../filter/search.js';
import { redraw } from '../later.js';
import { keepInPlace } from '../place.js';
import { rowTable } from '../table.js';
import { chartWidth, type Page, type Tab, tabOf } from './tab.js';

/** The higher, the sooner a curve is shown. */
function urgency({ steps, commits }: PageSeries): number {
  if (steps.some(({ marks }) => marks.includes('still failing'))) return Number.MAX_VALUE;
  return steps.at(-1)?.to ?? (commits.length > 0 ? -1 : -2);
}

/** A chart for each row. A curve passes the filter if it does so as it is now, or at one of its steps. */
export function historyTab(history: PageHistory, page: Page): Tab {
  const moments = history.series
    .map((series) => ({ series, key: nameColumn.key(series) as string[] }))
    .sort((a, b) => urgency(b.series) - urgency(a.series) || compareLists(a.key, b.key))
    .flatMap(({ series }): Moment[] => [{ ...series, series }, ...stepRows(series)]);
  const search = searchOf(moments, momentFacets(history), ({ series }) => series);
  const [overview, content] = [h('div.card'), h('div.card')];
  const showCommit = (label: string): void => page.address.go({ tab: 'steps', filter: `commit:${label}` });
  const draw = (found: readonly Moment[], isTyping: boolean): void =>
    redraw(isTyping, () => {
      const [width, kept] = [chartWidth(page), [...new Set(found.map(({ series }) => series))]];
      const steps = found.filter(isStep).filter((step) => !isGradual(step));
      keepInPlace(tab.list, () => {
        overview.hidden = steps.length === 0;
        overview.replaceChildren(steps.length > 0 ? stepCountsChart(steps, history, width, showCommit) : '');
      });
      content.hidden = kept.length === 0;
      content.replaceChildren(timelinesChart([...groupBy(kept, ({ id }) => id).values()], history, width));
    });
  const tab = tabOf(page, { search, noun: 'curve', above: [overview], content, draw });
  return tab;
}

function columnsOf({ commits, lines }: PageHistory): Column<StepRow>[] {
  const commit = (at: number, step: StepRow): Child[] => {
    const [{ label, subject, date = '' } = {}, { from = at }] = [commits[at], step];
    if (isGradual(step)) return [h('code', commits[from]?.label), ' to ', h('code', label)];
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

export function stepsTab(history: PageHistory, page: Page): Tab {
  const search = stepSearch(history);
  const detail = {
    keyOf: (step: StepRow): string =>
      [
        step.series.line,
        history.commits[step.to]?.label,
        step.verdict,
        ...(isGradual(step) ? ['gradual'] : []),
        step.id,
      ].join('/'),
    draw: ({ series }: StepRow, width: number): Node => h('div.panel', timeline([series], history, width)),
  };
  const table = rowTable({ rows: search.find(''), columns: columnsOf(history), detail }, page.address);
  return tabOf(page, { search, noun: 'step', content: table.element, draw: table.show });
}
