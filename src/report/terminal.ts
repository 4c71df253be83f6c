import type { ChalkInstance } from 'chalk';
import stringWidth from 'string-width';
import type { Block, Span, Table } from './blocks.js';
import { safeText } from './text.js';

function drawSpan(span: Span, chalk: ChalkInstance): string {
  if (typeof span === 'string') return span;
  if ('literal' in span) return safeText(span.literal);
  return { good: chalk.green, bad: chalk.red, warning: chalk.yellow }[span.tone](span.text);
}

function drawTable({ columns, rows }: Table, chalk: ChalkInstance): string {
  const hasHeader = columns.some(({ title }) => title !== '');
  const header = hasHeader ? [columns.map(({ title }) => chalk.bold(title))] : [];
  const lines = [...header, ...rows.map((row) => row.map((span) => drawSpan(span, chalk)))];
  const widths = columns.map((_, at) => lines.reduce((most, line) => Math.max(most, stringWidth(line[at] ?? '')), 0));
  const pad = (cell: string, at: number): string => {
    const padding = ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
    return columns[at]?.isNumeric ? padding + cell : cell + padding;
  };
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}

export function formatTerminal(blocks: readonly Block[], chalk: ChalkInstance): string {
  const draw = (block: Block): string => {
    if (block.kind === 'table') return drawTable(block, chalk);
    const text = block.spans.map((span) => drawSpan(span, chalk)).join('');
    return block.kind === 'heading' ? chalk.bold.underline(text) : text;
  };
  return `${blocks.map(draw).join('\n\n')}\n`;
}
