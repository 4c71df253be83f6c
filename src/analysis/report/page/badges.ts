import { MEANINGS } from '../marks.js';
import { button, definitions, h } from './dom.js';

const classOf = (mark: string): string => mark.replaceAll(' ', '-');

export function badge(mark: string, text = mark): HTMLElement {
  return Object.assign(h(`span.badge.${classOf(mark)}`, text), { title: MEANINGS.get(mark) ?? '' });
}

/** A count of rows in some state, which shows them when it is clicked. */
export function tile(mark: string, amount: number, show: () => void): HTMLElement {
  const element = button(
    `button.count.${amount > 0 ? classOf(mark) : 'none'}`,
    show,
    h('b', String(amount)),
    ` ${mark}`,
  );
  return Object.assign(element, { disabled: amount === 0, title: MEANINGS.get(mark) ?? '' });
}

/** What the marks of a view mean. A finger cannot hover over them. */
export function glossary(marks: Iterable<string>): HTMLElement | false {
  const present = new Set(marks);
  const entries = [...MEANINGS].filter(([mark]) => present.has(mark));
  const list = definitions(entries.map(([mark, meaning]) => [badge(mark), meaning]));
  return entries.length > 0 && h('details.glossary', h('summary', 'What the marks mean'), list);
}
