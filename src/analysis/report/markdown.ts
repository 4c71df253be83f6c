import type { Block, Span, Table } from './blocks.js';
import { safeText } from './text.js';

/** In a code span nothing is markup, a link or a mention. */
function codeSpan(raw: string): string {
  const text = safeText(raw);
  if (text === '') return '';
  const fence = '`'.repeat(1 + (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0));
  return text.includes('`') ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

function drawSpan(span: Span): string {
  if (typeof span === 'string') return span;
  if ('literal' in span) return codeSpan(span.literal);
  return span.tone === 'warning' || span.text === '' ? span.text : `**${span.text}**`;
}

function drawTable({ columns, rows, folded }: Table): string {
  // A bar ends a cell even in a code span, unless an odd number of backslashes comes before it.
  const cell = (span: Span): string => drawSpan(span).replace(/(\\*)\|/g, '$1$1\\|');
  const lines = [
    columns.map(({ title }) => title),
    columns.map(({ isNumeric }) => (isNumeric ? '--:' : ':--')),
    ...rows.map((row) => row.map(cell)),
  ];
  const text = lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  return folded ? `<details><summary>${folded}</summary>\n\n${text}\n\n</details>` : text;
}

export function formatMarkdown(blocks: readonly Block[]): string {
  const draw = (block: Block): string =>
    block.kind === 'table'
      ? drawTable(block)
      : (block.kind === 'heading' ? '### ' : '') + block.spans.map(drawSpan).join('');
  return `${blocks.map(draw).join('\n\n')}\n`;
}
