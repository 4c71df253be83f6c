import { count } from '../text.js';
import { groupBy } from '../../base/group-by.js';
import { type Measured, rolesOf } from './axes.js';
import { byTypeChart } from './by-type.js';
import { type Metric, METRICS, type View } from './chart.js';
import { curvesChart } from './curves.js';
import type { PageData, PageRow } from './data.js';
import { h } from './dom.js';
import { header } from './header.js';
import { badge, rowTable } from './table.js';

const CARD_PADDING = 42;

/** Every word must occur. `key: value` is one word, which matches that whole value, and `is:noisy` is a state. */
function matcher(filter: string): (row: PageRow) => boolean {
  const words = filter.toLowerCase().replace(/:\s+/g, ':').split(/,?\s+/).filter(Boolean);
  return (row) => {
    const exact = [...row.axes.map((axis) => axis.join(':')), ...row.marks.map((mark) => `is:${mark}`)];
    const pairs = exact.map((pair) => pair.toLowerCase());
    const text = [row.algo, row.name, ...row.marks].join(' ').toLowerCase();
    return words.every((word) => (/.:./.test(word) ? pairs.includes(word) : text.includes(word)));
  };
}

function algorithmSection(algo: string, rows: readonly PageRow[], view: View): HTMLElement {
  const measured = rows.filter((row): row is Measured => row.figures !== undefined);
  const roles = rolesOf(measured);
  const absent = [
    ...groupBy(
      rows.filter((row) => !row.figures),
      (row) => row.marks[0] ?? 'skipped',
    ),
  ];
  const tally = absent.map(([mark, group]) => Object.assign(badge(mark), { textContent: `${group.length} ${mark}` }));
  const charts =
    measured.length > 0
      ? [byTypeChart(measured, roles, view), ...roles.numeric.map((key) => curvesChart(measured, key, roles, view))]
      : [];
  return h(
    'section',
    h('h2', algo, h('small', count(rows.length, 'row')), ...tally),
    charts.length > 0 && h('div.card', ...charts),
  );
}

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as PageData;
const filter = Object.assign(h('input'), {
  type: 'search',
  ariaLabel: 'Filter',
  placeholder: 'Filter, as in: i32 subalgo:flag is:noisy',
});
const metric = Object.assign(h('select'), { ariaLabel: 'What the charts show' });
metric.append(...Object.entries(METRICS).map(([value, { title }]) => new Option(title, value)));
// A benchmark need not declare its bytes.
if (!data.rows.some((row) => row.figures?.bytes)) metric.value = 'items';
const shown = h('output');
const charts = h('main');
const table = rowTable(data);
const tableSection = h('section', h('h2', 'All rows'), table.element);
const jump = h('button', 'Table ↓');

function draw(): void {
  const rows = data.rows.filter(matcher(filter.value));
  const view = { runs: data.runs, metric: metric.value as Metric, width: charts.clientWidth - CARD_PADDING };
  shown.textContent = `${rows.length} of ${count(data.rows.length, 'row')}`;
  table.show(rows);
  charts.replaceChildren(
    ...[...groupBy(rows, (row) => row.algo)].map(([algo, group]) => algorithmSection(algo, group, view)),
  );
}

let pending: number | undefined;
function drawSoon(): void {
  clearTimeout(pending);
  pending = setTimeout(draw, 150);
}

function setFilter(text: string): void {
  filter.value = text;
  draw();
}

filter.oninput = drawSoon;
metric.onchange = draw;
jump.onclick = () => tableSection.scrollIntoView();
addEventListener('resize', drawSoon);
document.title = `primbench: ${data.runs.map((run) => run.label).join(', ')}`;
document.body.append(header(data, setFilter), h('nav', filter, shown, metric, jump), charts, tableSection);
draw();
