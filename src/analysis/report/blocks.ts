// A report for people, before it is drawn as a terminal's text or as Markdown.

export type Tone = 'good' | 'bad' | 'warning';

/** Plain strings are our own words. Text that came from a file goes in `literal`, which each format keeps inert. */
export type Span = string | { readonly literal: string } | { readonly text: string; readonly tone: Tone };

export interface Table {
  readonly kind: 'table';
  readonly columns: readonly { readonly title: string; readonly isNumeric?: boolean }[];
  readonly rows: readonly (readonly Span[])[];
  /** Folds the table away under this caption, where the format can. */
  readonly folded?: string;
}

/** Lines from a file that need a fixed pitch, such as a compiler's message. */
interface Excerpt {
  readonly kind: 'excerpt';
  readonly text: string;
}

export type Block = Table | Excerpt | { readonly kind: 'heading' | 'paragraph'; readonly spans: readonly Span[] };

export const heading = (...spans: Span[]): Block => ({ kind: 'heading', spans });
export const paragraph = (...spans: Span[]): Block => ({ kind: 'paragraph', spans });
export const excerpt = (text: string): Block => ({ kind: 'excerpt', text });
export const literal = (text: string): Span => ({ literal: text });
export const toned = (tone: Tone, text: string): Span => ({ text, tone });

export const spanText = (span: Span): string =>
  typeof span === 'string' ? span : 'literal' in span ? span.literal : span.text;

/** A table without its empty columns. A title that starts with `>` marks a column of numbers. */
export function table(titles: readonly string[], rows: Table['rows']): Table {
  const isUsed = titles.map((_, column) => rows.some((row) => spanText(row[column] ?? '') !== ''));
  const used = <T>(cells: readonly T[]): T[] => cells.filter((_, column) => isUsed[column]);
  const columns = used(titles).map((title) => ({ title: title.replace(/^>/, ''), isNumeric: title.startsWith('>') }));
  return { kind: 'table', columns, rows: rows.map(used) };
}
