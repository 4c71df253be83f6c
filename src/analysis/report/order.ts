const collator = new Intl.Collator('en', { numeric: true });

/** The number that a meta value's text spells, as `0.50` and `1e-05` do. */
export function numberIn(text: string): number | undefined {
  return /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

/** Numbers by value, and other text as people sort it: i8, i16, i128. */
export function compareValues(a: string, b: string): number {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== undefined && y !== undefined) return x - y;
  return Number(x === undefined) - Number(y === undefined) || collator.compare(a, b);
}

/** The first difference between two lists of values decides. */
export function compareLists(a: readonly string[], b: readonly string[]): number {
  const at = a.findIndex((value, index) => value !== b[index]);
  return at < 0 ? a.length - b.length : compareValues(a[at] ?? '', b[at] ?? '');
}
