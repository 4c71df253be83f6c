import { MEANINGS } from '../marks.js';
import { definitions, h } from './dom.js';

export const classOf = (mark: string): string => mark.replaceAll(' ', '-');

export function badge(mark: string, text = mark): HTMLElement {
  return Object.assign(h(`span.badge.${classOf(mark)}`, text), { title: MEANINGS.get(mark) ?? '' });
}

/** What the marks of a view mean. A finger cannot hover over them. */
export function glossary(marks: Iterable<string>): HTMLElement | false {
  const present = new Set(marks);
  const entries = [...MEANINGS].filter(([mark]) => present.has(mark));
  const list = definitions(entries.map(([mark, meaning]) => [badge(mark), meaning]));
  return entries.length > 0 && h('details.glossary', h('summary', 'What the marks mean'), list);
}
