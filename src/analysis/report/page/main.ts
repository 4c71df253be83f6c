import { Address } from './address.js';
import type { PageData } from './data.js';
import { button, h } from './dom.js';
import { filterBox } from './filter/box.js';
import { rowSearch } from './filter/items.js';
import { header } from './header.js';
import { keepInPlace } from './place.js';
import { chartsTab } from './tabs/charts.js';
import { comparisonTab } from './tabs/comparison.js';
import { historyTab, stepsTab } from './tabs/history.js';
import { rowsTab } from './tabs/rows.js';
import { type Page, select, type Tab } from './tabs/tab.js';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as PageData;
const address = new Address(show);

const { history: past, comparisons, runs } = data;
const makers = Object.entries<false | undefined | ((page: Page) => Tab)>({
  Comparison: comparisons.length > 0 && comparisonTab,
  Charts: runs.length > 0 && chartsTab,
  Table: runs.length > 0 && rowsTab,
  History: past && ((page) => historyTab(past, page)),
  Steps: past && ((page) => stepsTab(past, page)),
}).flatMap(([title, make]) => (make ? [{ title, name: title.toLowerCase(), make }] : []));
const chosen = (): (typeof makers)[number] =>
  makers.find(({ name }) => name === address.state.tab) ?? (makers[0] as (typeof makers)[number]);

const pairAt = (): number => (comparisons[Number(address.state.pair)] ? Number(address.state.pair) : 0);

/** Each pair of files has its own tabs, whose filter knows its verdicts. They are built when they are first shown. */
const pages: (Page & { readonly tabs: Record<string, Tab> })[] = [];
function currentPage(): (typeof pages)[number] {
  const comparison = comparisons[pairAt()];
  const width = (): number => main.clientWidth;
  return (pages[pairAt()] ??= { data, address, comparison, rows: rowSearch(data, comparison), width, tabs: {} });
}
const currentTab = (): Tab => (currentPage().tabs[chosen().name] ??= chosen().make(currentPage()));

const links = makers.map(({ name, title }) => button('button', () => address.go({ tab: name, row: '' }), title));
const filter = filterBox(address, () => currentTab().vocabulary);
const picker = select(
  'Which files are compared',
  comparisons.map(({ base, next }, at) => [String(at), `${next} against ${base}`]),
  (pair) => address.go({ pair }),
);
const [shown, controls, main] = [h('output'), h('div.controls'), h('main')];
const nav = h('nav', links.length > 1 && h('div.tabs', ...links), filter.element, shown, controls);
const top = header(data, address, () => currentPage().rows);

function show(isTyping: boolean): void {
  const [tab, focused] = [currentTab(), document.activeElement];
  links.forEach((link, at) => (link.ariaCurrent = String(makers[at] === chosen())));
  if (filter.input.value !== address.state.filter) filter.input.value = address.state.filter;
  picker.value = String(pairAt());
  keepInPlace(main, () => top.show(address.state.filter));
  const isNew = main.firstChild !== tab.element;
  if (isNew) main.replaceChildren(tab.element);
  // A control that is put back has lost the focus.
  const wanted = chosen().make === comparisonTab && comparisons.length > 1 ? [picker] : tab.controls;
  if (controls.firstChild !== wanted[0]) controls.replaceChildren(...wanted);
  // The reader stays with the rows: at their start, since those that were in sight may be gone.
  const start = isNew ? tab.element : tab.list;
  const past = start.getBoundingClientRect().top - nav.offsetHeight;
  if ((isNew || isTyping) && past < 0) scrollBy(0, past);
  shown.textContent = tab.show(isTyping);
  if (focused?.isConnected === false) tab.list.focus({ preventScroll: true });
}

document.title = `primbench: ${data.title}`;
document.body.append(top.element, nav, main);
address.load();

// A phone's height changes as it scrolls, which is no reason to draw again.
let width = main.clientWidth;
addEventListener('resize', () => {
  if (width !== main.clientWidth) currentTab().show(true);
  width = main.clientWidth;
});
