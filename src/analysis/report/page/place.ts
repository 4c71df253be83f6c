// Where the reader is: in the page, and in a table that scrolls by itself.

export interface Place {
  readonly page: number;
  readonly table: number;
}

const table = (): Element | null => document.querySelector('.rows');

export const currentPlace = (): Place => ({ page: scrollY, table: table()?.scrollTop ?? 0 });

/** A list starts short, so it may have to grow before it reaches that far. */
export function returnTo(place: Place): void {
  for (;;) {
    scrollTo(0, place.page);
    table()?.scrollTo({ top: place.table });
    const [reached, more] = [currentPlace(), document.querySelector<HTMLElement>('.more:not([hidden])')];
    if (!more || (reached.page > place.page - 1 && reached.table > place.table - 1)) return;
    more.click();
  }
}

/** Changes what stands above an element, and keeps that one where it is if the reader is at it. */
export function keepInPlace(element: Element, change: () => void): void {
  const { top } = element.getBoundingClientRect();
  change();
  if (scrollY > 0 && top < innerHeight / 2) scrollBy(0, element.getBoundingClientRect().top - top);
}
