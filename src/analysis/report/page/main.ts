import { Address } from './address.js';
import type { PageData } from './data.js';
import { button, h } from './dom.js';
import { filterBox } from './filter/box.js';
import { header } from './header.js';
import { chartsTab } from './tabs/charts.js';
import { comparisonTab } from './tabs/comparison.js';
import { historyTab, stepsTab } from './tabs/history.js';
import { rowsTab } from './tabs/rows.js';
import type { Page, Tab } from './tabs/tab.js';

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

/** A tab is built when it is first shown, and again for another pair of files, whose verdicts its filter knows. */
const built = new Map<string, Tab>();
function currentTab(): Tab {
  const [{ name, make }, { pair }] = [chosen(), address.state];
  const comparison = comparisons[Number(pair)] ?? comparisons[0];
  const tab = built.get(`${name} ${pair}`) ?? make({ data, address, comparison, width: () => main.clientWidth });
  built.set(`${name} ${pair}`, tab);
  return tab;
}

const links = makers.map(({ name, title }) => button('button', () => address.go({ tab: name, row: '' }), title));
const filter = filterBox(address, () => currentTab().vocabulary);
const [shown, controls, main] = [h('output'), h('div.controls'), h('main')];
const nav = h('nav', links.length > 1 && h('div.tabs', ...links), filter.element, shown, controls);

function show(isTyping: boolean): void {
  const tab = currentTab();
  links.forEach((link, at) => (link.ariaCurrent = String(makers[at] === chosen())));
  if (filter.input.value !== address.state.filter) filter.input.value = address.state.filter;
  const isNew = main.firstChild !== tab.element;
  if (isNew) {
    main.replaceChildren(tab.element);
    controls.replaceChildren(...tab.controls);
  }
  // The reader stays with the rows: at their start, since those that were in sight may be gone.
  const start = isNew ? tab.element : tab.list;
  const past = start.getBoundingClientRect().top - nav.offsetHeight;
  if ((isNew || isTyping) && past < 0) scrollBy(0, past);
  shown.textContent = tab.show(isTyping);
}

document.title = `primbench: ${data.title}`;
document.body.append(header(data, address), nav, main);
show(false);

// A phone's height changes as it scrolls, which is no reason to draw again.
let width = main.clientWidth;
addEventListener('resize', () => {
  if (width !== main.clientWidth) currentTab().show(true);
  width = main.clientWidth;
});
