import { compareLists } from '../order.js';
import type { Address } from './address.js';
import type { Column } from './columns.js';
import { button, h } from './dom.js';

/** About a screenful, so that a keystroke has little to lay out. */
const FIRST_ROWS = 40;
const MORE_ROWS = 200;

export interface TableSpec<T> {
  readonly rows: readonly T[];
  readonly columns: readonly Column<T>[];
  /** What opens under a row, and the row's name in the address. */
  readonly detail?: { keyOf(row: T): string | undefined; draw(row: T, width: number): Node };
}

function sorted<T>(rows: readonly T[], column: Column<T> | undefined, direction: number): readonly T[] {
  if (!column) return rows;
  const keyed = rows.map((row) => ({ row, key: column.key(row) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return direction * (typeof a === 'number' ? a - (b as number) : compareLists(a, b as string[]));
  });
  return keyed.map(({ row }) => row);
}

/** A table that sorts by the address, leaves out its empty columns, and grows as it is scrolled. */
export function rowTable<T>(
  spec: TableSpec<T>,
  address: Address,
): { element: HTMLElement; show(kept: readonly T[]): void } {
  const { rows, detail } = spec;
  const columns = spec.columns.filter(({ key }) => rows.some((row) => key(row) !== undefined));
  const headers = columns.map(({ name, title, kind }) => {
    const sort = (): void => address.go({ sort: address.state.sort === name ? `-${name}` : name });
    return h(`th.${kind}`, button('button', sort, title));
  });
  const [body, more] = [h('tbody'), button('button.more', () => grow(MORE_ROWS))];
  const element = h('div.card.rows', h('table', h('thead', h('tr', ...headers)), body), more);
  const lines = new Map<T, HTMLElement>();
  let [order, shown] = [{ sort: '', rows }, [] as readonly T[]];
  let opened: HTMLElement | undefined;
  let openedKey = '';

  const lineOf = (row: T): HTMLElement => {
    const line = h('tr');
    for (const { kind, title, cell } of columns) line.appendChild(h(`td.${kind}`, ...cell(row))).dataset.title = title;
    const key = detail?.keyOf(row);
    if (key !== undefined) {
      line.firstElementChild?.prepend(Object.assign(h('button.open'), { ariaLabel: 'Details', ariaExpanded: 'false' }));
      // A drag that selects an id is no click.
      line.onclick = () => getSelection()?.toString() || address.go({ row: address.state.row === key ? '' : key });
    }
    lines.set(row, line);
    return line;
  };
  const grow = (amount: number): void => {
    for (const row of shown.slice(lines.size, lines.size + amount)) body.append(lineOf(row));
    more.hidden = lines.size === shown.length;
    more.textContent = `Show more (${shown.length - lines.size} left)`;
  };
  const open = (): void => {
    const isNew = openedKey !== address.state.row;
    openedKey = address.state.row;
    opened?.remove();
    body.querySelector('[aria-expanded=true]')?.setAttribute('aria-expanded', 'false');
    const at = shown.findIndex((row) => detail?.keyOf(row) === address.state.row);
    const row = shown[at];
    if (!row || !detail) return;
    grow(Math.max(0, at + 1 - lines.size));
    const content = h('div', detail.draw(row, element.clientWidth - 32));
    opened = h('tr.detail', Object.assign(h('td', content), { colSpan: columns.length }));
    lines.get(row)?.after(opened);
    lines.get(row)?.querySelector('.open')?.setAttribute('aria-expanded', 'true');
    // A row that was open already must not pull the reader away from the top of a new order.
    if (isNew) opened.scrollIntoView({ block: 'nearest' });
  };
  new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && grow(MORE_ROWS)).observe(more);
  addEventListener('beforeprint', () => grow(Infinity));

  const show = (kept: readonly T[]): void => {
    const { sort } = address.state;
    const [at, isDown] = [columns.findIndex(({ name }) => name === sort.replace(/^-/, '')), sort.startsWith('-')];
    if (sort !== order.sort) order = { sort, rows: sorted(rows, columns[at], isDown ? -1 : 1) };
    headers.forEach((th, index) => (th.ariaSort = index === at ? (isDown ? 'descending' : 'ascending') : null));
    const keep = new Set(kept);
    const next = order.rows.filter((row) => keep.has(row));
    element.hidden = next.length === 0;
    if (next.length !== shown.length || next.some((row, index) => row !== shown[index])) {
      shown = next;
      lines.clear();
      body.replaceChildren();
      grow(FIRST_ROWS);
      element.scrollTop = 0;
    }
    open();
  };
  return { element, show };
}
