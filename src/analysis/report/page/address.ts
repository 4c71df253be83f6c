const KEYS = ['tab', 'pair', 'filter', 'metric', 'sort', 'row'] as const;

/** All that a link carries. An empty value is the default, and so is one that the page does not know. */
export type State = Readonly<Record<(typeof KEYS)[number], string>>;

/** Browsers limit how often the address may change. */
const TYPING_DELAY_MS = 200;

function readState(): State {
  const params = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? ''])) as State;
}

/** Keeps the view in the address's fragment, which never leaves the browser. */
export class Address {
  state = readState();
  #isTyping = false;
  #pending: number | undefined;

  constructor(private readonly show: (isTyping: boolean) => void) {
    addEventListener('popstate', () => {
      clearTimeout(this.#pending);
      [this.state, this.#isTyping] = [readState(), false];
      show(false);
    });
  }

  /** One step for Back. */
  go(changes: Partial<State>): void {
    this.endTyping();
    const before = this.#fragment();
    this.state = { ...this.state, ...changes };
    this.show(false);
    if (this.#fragment() !== before) history.pushState(null, '', this.#fragment());
  }

  /** All of the keystrokes up to `endTyping` are one step. */
  type(filter: string): void {
    this.state = { ...this.state, filter, row: '' };
    this.show(true);
    clearTimeout(this.#pending);
    if (this.#isTyping) this.#pending = setTimeout(() => this.#replace(), TYPING_DELAY_MS);
    else history.pushState(null, '', this.#fragment());
    this.#isTyping = true;
  }

  endTyping(): void {
    clearTimeout(this.#pending);
    if (this.#isTyping) this.#replace();
    this.#isTyping = false;
  }

  #replace(): void {
    history.replaceState(null, '', this.#fragment());
  }

  #fragment(): string {
    return `#${new URLSearchParams(Object.entries(this.state).filter(([, value]) => value !== ''))}`;
  }
}
