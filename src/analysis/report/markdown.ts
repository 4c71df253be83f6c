import type { Block, Span, Table } from './blocks.js';
import { safeLines, safeText } from './text.js';

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** In a code span nothing is markup, a link or a mention. */
function codeSpan(raw: string): string {
  const text = safeText(raw);
  if (text === '') return '';
  const fence = fenceFor(text, 1);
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
  const draw = (block: Block): string => {
    if (block.kind === 'table') return drawTable(block);
    if (block.kind === 'excerpt')
      return [fenceFor(block.text, 3), safeLines(block.text), fenceFor(block.text, 3)].join('\n');
    return (block.kind === 'heading' ? '### ' : '') + block.spans.map(drawSpan).join('');
  };
  return `${blocks.map(draw).join('\n\n')}\n`;
}
