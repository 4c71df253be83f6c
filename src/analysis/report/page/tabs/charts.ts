import { groupBy } from '../../../../base/group-by.js';
import { count } from '../../text.js';
import { distinct, type Measured, type Roles, rolesOf, valueOf } from '../axes.js';
import { badge } from '../badges.js';
import { byTypeChart } from '../charts/by-type.js';
import { curvesChart } from '../charts/curves.js';
import { ITEMS, metricsOf, type View } from '../charts/metrics.js';
import { rooflineChart } from '../charts/roofline.js';
import type { PageRow } from '../data.js';
import { type Child, h, seriesColour } from '../dom.js';
import { redraw } from '../later.js';
import { chartWidth, type Page, select, type Tab, tabOf } from './tab.js';

const measuredOf = (rows: readonly PageRow[]): Measured[] =>
  rows.filter((row): row is Measured => row.figures !== undefined);

/** With several files colour is taken, so each variant has a figure of its own. */
function curves(rows: readonly Measured[], roles: Roles, view: View): HTMLElement[] {
  const groups = groupBy(rows, (row) => (view.runs.length > 1 ? valueOf(row, roles.variant) : undefined));
  return roles.numeric.flatMap((key) =>
    [...groups]
      .filter(([, group]) => distinct(group.map((row) => valueOf(row, key))).length > 1)
      .map(([variant, group]) => curvesChart(group, key, roles, view, variant)),
  );
}

function chartsOf(measured: readonly Measured[], roles: Roles, asked: View): Child[] {
  // Rather than be empty, an algorithm that lacks the figure shows one that every row has.
  const hasAny = measured.some((row) => asked.metric.of(row) !== undefined);
  const view = hasAny ? asked : { ...asked, metric: ITEMS };
  const rows = measured.filter((row) => view.metric.of(row) !== undefined);
  const absent = hasAny && rows.length < measured.length && count(measured.length - rows.length, 'row');
  return [
    !hasAny && h('p.hint.absent', `These rows declare no ${asked.metric.source}, so the charts show their items.`),
    absent && h('p.hint.absent', `Left out for declaring no ${asked.metric.source}: ${absent}.`),
    byTypeChart(rows, roles, view),
    ...curves(rows, roles, view),
    rooflineChart(measured, roles, view),
  ];
}

function algorithmSection(algo: string, rows: readonly PageRow[], roles: Roles, view: View): HTMLElement {
  const measured = measuredOf(rows);
  const absent = groupBy(
    rows.filter((row) => !row.figures),
    (row) => row.marks[0] ?? 'skipped',
  );
  const tally = [...absent].map(([mark, group]) => badge(mark, `${group.length} ${mark}`));
  return h(
    'section',
    h('h2', algo, h('small', count(rows.length, 'row')), ...tally),
    measured.length > 0 && h('div.card', ...chartsOf(measured, roles, view)),
  );
}

export function chartsTab(page: Page): Tab {
  const { runs, rows } = page.data;
  // Roles and colours come from all of the rows, so that the filter changes neither.
  const roles = new Map([...groupBy(rows, (row) => row.algo)].map(([algo, own]) => [algo, rolesOf(measuredOf(own))]));
  const variantOf = (row: PageRow): string | undefined => valueOf(row, roles.get(row.algo)?.variant);
  const variants = new Map([...new Set(measuredOf(rows).map(variantOf))].map((variant, at) => [variant, at]));
  const colourOf = (row: PageRow): string =>
    seriesColour(runs.length > 1 ? row.run : (variants.get(variantOf(row)) ?? 0));

  const metrics = metricsOf(measuredOf(rows));
  const options = metrics.map(({ name, title }): [string, string] => [name, title]);
  const picker = select('What the charts show', options, (metric) => page.address.go({ metric }));
  const content = h('div');
  const draw = (kept: readonly PageRow[], isTyping: boolean): void => {
    const metric = metrics.find(({ name }) => name === page.address.state.metric) ?? metrics[0] ?? ITEMS;
    picker.value = metric.name;
    redraw(isTyping, () => {
      const view = { runs, metric, colourOf, width: chartWidth(page) };
      const groups = [...groupBy(kept, (row) => row.algo)];
      content.replaceChildren(
        ...groups.map(([algo, own]) => algorithmSection(algo, own, roles.get(algo) as Roles, view)),
      );
    });
  };
  return tabOf(page, { search: page.rows, noun: 'row', content, controls: [picker], draw });
}
