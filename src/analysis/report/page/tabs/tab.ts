import { count } from '../../text.js';
import type { Address } from '../address.js';
import { glossary } from '../badges.js';
import type { PageComparison, PageData, PageRow } from '../data.js';
import { type Child, h, isNarrow } from '../dom.js';
import { type Search, whyEmpty } from '../filter/search.js';
import type { Vocabulary } from '../filter/vocabulary.js';

/** The padding and the border of a card, on both sides. */
const cardPadding = (): number => (isNarrow() ? 26 : 42);

export interface Page {
  readonly data: PageData;
  readonly address: Address;
  /** The one that the address names. */
  readonly comparison?: PageComparison;
  /** The rows of all files, with the verdicts of that comparison. */
  readonly rows: Search<PageRow>;
  width(): number;
}

/** Pixels that a chart in a card may fill. */
export const chartWidth = (page: Page): number => page.width() - cardPadding();

export interface Tab {
  readonly element: HTMLElement;
  /** The part that the filter narrows. */
  readonly list: HTMLElement;
  readonly controls: readonly HTMLElement[];
  readonly vocabulary: Vocabulary;
  /** Shows what the address asks for, and says how much that is. */
  show(isTyping: boolean): string;
}

export interface TabSpec<T> {
  readonly search: Search<T>;
  readonly noun: string;
  readonly above?: readonly Child[];
  readonly content: HTMLElement;
  readonly controls?: readonly HTMLElement[];
  draw(kept: readonly T[], isTyping: boolean): void;
}

/** One view of the page: some items, and the filter over them. */
export function tabOf<T>({ address }: Page, spec: TabSpec<T>): Tab {
  const { search, noun, above = [], content, controls = [] } = spec;
  const [{ vocabulary }, total] = [search, search.count('')];
  const why = Object.assign(h('p.card.empty'), { role: 'status' });
  const list = h('section.list', glossary(vocabulary.keys.get('is')?.values.keys() ?? []), why, content);
  list.tabIndex = -1;
  const show = (isTyping: boolean): string => {
    const { filter } = address.state;
    const kept = search.find(filter);
    why.hidden = kept.length > 0;
    why.textContent = kept.length > 0 ? '' : whyEmpty(filter, vocabulary);
    spec.draw(kept, isTyping);
    return `${search.count(filter)} of ${count(total, noun)}`;
  };
  return { element: h('div.tab', ...above, list), list, controls, vocabulary, show };
}

export function select(
  label: string,
  options: readonly [value: string, text: string][],
  pick: (value: string) => void,
): HTMLSelectElement {
  const element = h('select', ...options.map(([value, text]) => new Option(text, value)));
  return Object.assign(element, { ariaLabel: label, onchange: () => pick(element.value) });
}
