import type { Address } from '../address.js';
import { h } from '../dom.js';
import { type Suggestion, suggestions } from './suggest.js';
import type { Vocabulary } from './vocabulary.js';

/** The filter's field, as a combo box. */
export function filterBox(
  address: Address,
  vocabulary: () => Vocabulary,
): { element: HTMLElement; input: HTMLInputElement } {
  const input = Object.assign(h('input'), {
    type: 'search',
    role: 'combobox',
    ariaLabel: 'Filter',
    ariaAutoComplete: 'list',
    ariaExpanded: 'false',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: false,
    placeholder: 'Filter: word, key:value, id',
  });
  const list = Object.assign(h('ul.suggestions'), { id: 'suggestions', role: 'listbox', hidden: true, tabIndex: -1 });
  input.setAttribute('aria-controls', list.id);
  let offered: Suggestion[] = [];
  let chosen = -1;

  const caret = (): number => input.selectionStart ?? input.value.length;
  const choose = (at: number): void => {
    chosen = at;
    [...list.children].forEach((option, index) => (option.ariaSelected = String(index === at)));
    input.setAttribute('aria-activedescendant', list.children[at]?.id ?? '');
    list.children[at]?.scrollIntoView({ block: 'nearest' });
  };
  const offer = (found: Suggestion[]): void => {
    offered = found;
    const option = (each: Suggestion, at: number): HTMLElement =>
      Object.assign(h('li', h('span', each.label), each.count !== undefined && h('small', String(each.count))), {
        id: `suggestion-${at}`,
        role: 'option',
        onclick: () => take(each),
      });
    list.replaceChildren(...found.map(option));
    [list.hidden, input.ariaExpanded] = [found.length === 0, String(found.length > 0)];
    choose(-1);
  };
  // In the middle of a word, a suggestion would leave its tail behind.
  const suggest = (): void =>
    offer(/^\S/.test(input.value.slice(caret())) ? [] : suggestions(input.value.slice(0, caret()), vocabulary()));
  const take = ({ filter, count }: Suggestion): void => {
    input.setRangeText(filter, 0, caret(), 'end');
    address.type(input.value);
    if (count === undefined) suggest();
    else offer([]);
  };
  const finish = (): void => {
    offer([]);
    address.endTyping();
  };

  input.oninput = () => {
    address.type(input.value);
    suggest();
  };
  input.onclick = suggest;
  input.onblur = finish;
  input.onkeydown = (event) => {
    const [picked, step] = [offered[chosen], Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp')];
    if (event.isComposing) return;
    if (step !== 0) {
      if (list.hidden) suggest();
      choose(step < 0 && chosen <= 0 ? offered.length - 1 : (chosen + step) % Math.max(1, offered.length));
    } else if (picked && (event.key === 'Enter' || event.key === 'Tab')) take(picked);
    else if (event.key === 'Enter' || (event.key === 'Escape' && !list.hidden)) finish();
    else return;
    event.preventDefault();
  };
  // A press on the list must not take the focus, which would close it before the click.
  list.onmousedown = (event) => event.preventDefault();
  addEventListener('popstate', () => offer([]));
  return { input, element: h('div.filter', input, list) };
}
