import { currentPlace, type Place, returnTo } from './place.js';

const KEYS = ['tab', 'pair', 'filter', 'metric', 'sort', 'row'] as const;

/** All that a link carries. An empty value is the default, and so is one that the page does not know. */
export type State = Readonly<Record<(typeof KEYS)[number], string>>;

/** Browsers limit how often an entry of their history may change. */
const SAVE_DELAY_MS = 200;

function readState(): State {
  const params = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? ''])) as State;
}

/** Keeps the view in the address's fragment, which never leaves the browser, and the reader's place beside it. */
export class Address {
  state = readState();
  #isTyping = false;
  #pending: number | undefined;

  constructor(private readonly show: (isTyping: boolean) => void) {
    // The browser would scroll before the view is there.
    history.scrollRestoration = 'manual';
    addEventListener('popstate', () => this.load());
    addEventListener('scroll', () => this.#saveSoon(), { capture: true });
  }

  /** Shows the current entry of the history as the reader left it. */
  load(): void {
    clearTimeout(this.#pending);
    [this.state, this.#isTyping] = [readState(), false];
    this.show(false);
    if (history.state) returnTo(history.state as Place);
  }

  /** One step for Back. */
  go(changes: Partial<State>): void {
    this.endTyping();
    const before = this.#fragment();
    this.state = { ...this.state, ...changes };
    this.show(false);
    if (this.#fragment() !== before) history.pushState(currentPlace(), '', this.#fragment());
  }

  /** All of the keystrokes up to `endTyping` are one step. */
  type(filter: string): void {
    if (!this.#isTyping) this.#save();
    this.state = { ...this.state, filter, row: '' };
    this.show(true);
    if (this.#isTyping) this.#saveSoon();
    else history.pushState(currentPlace(), '', this.#fragment());
    this.#isTyping = true;
  }

  endTyping(): void {
    this.#save();
    this.#isTyping = false;
  }

  #saveSoon(): void {
    clearTimeout(this.#pending);
    this.#pending = setTimeout(() => this.#save(), SAVE_DELAY_MS);
  }

  #save(): void {
    clearTimeout(this.#pending);
    history.replaceState(currentPlace(), '', this.#isTyping ? this.#fragment() : null);
  }

  #fragment(): string {
    return `#${new URLSearchParams(Object.entries(this.state).filter(([, value]) => value !== ''))}`;
  }
}
