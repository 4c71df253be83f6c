import type { State } from './address.js';
import { classOf } from './badges.js';
import { button, h } from './dom.js';
import type { Search } from './filter/search.js';
import { termsOf } from './filter/terms.js';
import { MEANINGS } from '../marks.js';

export interface CountsSpec<T> {
  /** A click on one of them takes the others out of the filter. */
  readonly states: readonly string[];
  /** Those that are shown even where no item has them. */
  readonly always: readonly string[];
  /** The file whose rows are counted, where there are several. */
  readonly file?: string;
  search(): Search<T>;
  go(changes: Partial<State>): void;
}

export interface Counts {
  readonly element: HTMLElement;
  show(filter: string): void;
}

/** How many items are in each state: those that pass the filter, out of all. A click narrows the filter to them. */
export function countsOf<T>({ states, always, file, search, go }: CountsSpec<T>): Counts {
  const scope = file === undefined ? [] : [['file', file] as const];
  const amountOf = (state: string, filter: string): number => search().count(filter, [...scope, ['is', state]]);
  let current = '';
  const narrow = (state: string): void => {
    const kept = termsOf(current, search().vocabulary)
      .filter(({ key, value = '' }) =>
        key?.text === 'is' ? !states.includes(value) : key?.text !== 'file' || file === undefined,
      )
      .map(({ start, end, isNegated }) => current.slice(start - Number(isNegated), end));
    go({ filter: [...kept, ...scope.map((facet) => facet.join(':')), `is:${state}`].join(' '), row: '' });
  };
  const tiles = states.flatMap((state) => {
    const total = amountOf(state, '');
    const element = button(`button.count.${total > 0 ? classOf(state) : 'none'}`, () => narrow(state));
    Object.assign(element, { disabled: total === 0, title: MEANINGS.get(state) ?? '' });
    return total > 0 || always.includes(state) ? [{ state, total, element }] : [];
  });
  const show = (filter: string): void => {
    current = filter;
    for (const { state, total, element } of tiles) {
      const amount = amountOf(state, filter);
      element.replaceChildren(h('b', String(amount)), `${amount < total ? ` of ${total}` : ''} ${state}`);
    }
  };
  return { element: h('div.counts', ...tiles.map(({ element }) => element)), show };
}
