import type { ChalkInstance } from 'chalk';
import stringWidth from 'string-width';
import type { Block, Span, Table } from './blocks.js';
import { safeLines, safeText } from './text.js';
import { wrapParts } from './wrap.js';

function drawSpan(span: Span, chalk: ChalkInstance): string {
  if (typeof span === 'string') return span;
  if ('literal' in span) return safeText(span.literal);
  return { good: chalk.green, bad: chalk.red, warning: chalk.yellow }[span.tone](span.text);
}

function drawTable({ columns, rows }: Table, chalk: ChalkInstance, width: number): string {
  const hasHeader = columns.some(({ title }) => title !== '');
  const header = hasHeader ? [columns.map(({ title }) => chalk.bold(title))] : [];
  const lines = [...header, ...rows.map((row) => row.map((span) => drawSpan(span, chalk)))];
  const widths = columns.map((_, at) => lines.reduce((most, line) => Math.max(most, stringWidth(line[at] ?? '')), 0));
  const pad = (cell: string, at: number): string => {
    const padding = ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
    return columns[at]?.isNumeric ? padding + cell : cell + padding;
  };
  const join = (cells: readonly string[]): string => cells.join('  ').trimEnd();
  if (widths.reduce((sum, each) => sum + each + 2, -2) <= width)
    return lines.map((line) => join(line.map(pad))).join('\n');

  // Too wide for the terminal: the widest column goes under the others, on lines of its own.
  const widest = widths.indexOf(Math.max(...widths));
  const below = (text = ''): string[] => wrapParts(text, width - 4).map((part) => `    ${part}`);
  return lines.flatMap((line) => [join(line.map(pad).toSpliced(widest, 1)), ...below(line[widest])]).join('\n');
}

export function formatTerminal(blocks: readonly Block[], chalk: ChalkInstance, width = Infinity): string {
  const draw = (block: Block): string => {
    if (block.kind === 'table') return drawTable(block, chalk, width);
    if (block.kind === 'excerpt') return safeLines(block.text).replace(/^/gm, '  ');
    const text = block.spans.map((span) => drawSpan(span, chalk)).join('');
    return block.kind === 'heading' ? chalk.bold.underline(text) : text;
  };
  return `${blocks.map(draw).join('\n\n')}\n`;
}
