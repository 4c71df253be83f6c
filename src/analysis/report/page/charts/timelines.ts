import { count } from '../../text.js';
import { badge } from '../badges.js';
import { nameColumn } from '../columns.js';
import type { PageHistory, PageSeries } from '../data.js';
import { button, h, seriesColour } from '../dom.js';
import { isGradual } from '../filter/items.js';
import { whenNear } from '../later.js';
import { captioned, gridFor, hollowEntry, legendEntry, panel } from './figure.js';
import { timeline, timelineHeight } from './timeline.js';

const PANELS_AT_ONCE = 24;

/** The row's name, and why it last failed or was skipped. */
function titleOf(curves: readonly PageSeries[], { commits }: PageHistory): HTMLElement {
  const steps = curves.flatMap((series) => series.steps).sort((a, b) => a.to - b.to);
  const ongoing = new Set(steps.flatMap(({ change, marks }) => (change === undefined ? marks : [])));
  const [last, gap] = [steps.findLast(({ reason }) => reason !== undefined), curves.flatMap(({ gaps }) => gaps)[0]];
  const why = last
    ? `${last.verdict} at ${commits[last.to]?.label}: ${last.reason}`
    : gap && `${gap.status}: ${gap.reason}`;
  const badges = [...ongoing].flatMap((mark) => [' ', badge(mark)]);
  return h('span', ...nameColumn.cell(curves[0] as PageSeries), ...badges, why && h('small.reason', why));
}

function legendOf(series: readonly PageSeries[], { lines }: PageHistory): HTMLElement[] {
  const statuses = new Set(series.flatMap(({ gaps }) => gaps.map(({ status }) => status)));
  return [
    ...lines.map(({ label, runs }, at) => legendEntry(seriesColour(at), `${label}: ${count(runs, 'run')}`)),
    ...(series.some(({ doubtful }) => doubtful.length > 0) ? [hollowEntry()] : []),
    ...(series.some(({ steps }) => steps.some(isGradual)) ? [legendEntry(h('span.dashes'), 'gradual change')] : []),
    ...[...statuses].map((status) => legendEntry(h(`span.gap.${status}`, status === 'failed' ? '×' : '□'), status)),
  ];
}

/** A panel for each row. More are added as the end comes near. */
export function timelinesChart(rows: readonly PageSeries[][], history: PageHistory, room: number): HTMLElement {
  const { grid, width } = gridFor(rows.length, room, 360);
  const end = h('div');
  const grow = (): void => {
    const from = grid.childElementCount;
    for (const curves of rows.slice(from, from + PANELS_AT_ONCE))
      grid.append(panel(titleOf(curves, history), timelineHeight(curves), () => timeline(curves, history, width)));
    const left = rows.length - grid.childElementCount;
    end.replaceChildren(left > 0 ? whenNear(button('button.more', grow, `Show more (${left} left)`), grow) : '');
  };
  grow();
  const hint =
    'A point is the median of a commit’s runs, at the row’s latest number of items. Rows that still fail come first, then the newest steps.';
  return captioned({ title: 'Time per call by commit', hint, legend: legendOf(rows.flat(), history) }, grid, end);
}
