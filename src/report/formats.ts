import type { Comparison } from '../results/compare/index.js';
import type { Run } from '../results/model.js';
import type { Block } from './blocks.js';

// Each formatter loads only when it is asked for. `onStdout` allows the terminal's colour and width.

export const REPORT_FORMATS = ['table', 'markdown', 'csv', 'html', 'gbench'] as const;
export const COMPARISON_FORMATS = ['table', 'markdown', 'json'] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

const BY_EXTENSION: Readonly<Record<string, ReportFormat>> = { md: 'markdown', csv: 'csv', html: 'html', htm: 'html' };

/** The format that the name of an output file asks for. */
export function formatForPath(path: string): ReportFormat {
  return (
    Object.entries(BY_EXTENSION).find(([extension]) => path.toLowerCase().endsWith(`.${extension}`))?.[1] ?? 'table'
  );
}

async function drawBlocks(blocks: readonly Block[], format: 'table' | 'markdown', onStdout: boolean): Promise<string> {
  if (format === 'markdown') return (await import('./markdown.js')).formatMarkdown(blocks);
  const [{ Chalk }, { formatTerminal }] = await Promise.all([import('chalk'), import('./terminal.js')]);
  const chalk = new Chalk(onStdout && !process.env.NO_COLOR ? {} : { level: 0 });
  return formatTerminal(blocks, chalk, (onStdout && process.stdout.columns) || Infinity);
}

export async function formatReport(runs: readonly Run[], format: ReportFormat, onStdout = false): Promise<string> {
  if (format === 'csv') return (await import('./csv.js')).formatCsv(runs);
  if (format === 'gbench') return (await import('./gbench.js')).formatGbench(runs);
  if (format === 'html') return (await import('./html.js')).formatHtml(runs);
  return drawBlocks(runs.flatMap((await import('./run-blocks.js')).runBlocks), format, onStdout);
}

export async function formatComparison(
  comparison: Comparison,
  format: (typeof COMPARISON_FORMATS)[number],
  onStdout = false,
): Promise<string> {
  if (format === 'json') return (await import('./json.js')).formatComparisonJson(comparison);
  const { comparisonBlocks, pullRequestBlocks } = await import('./comparison-blocks.js');
  return drawBlocks((format === 'markdown' ? pullRequestBlocks : comparisonBlocks)(comparison), format, onStdout);
}
