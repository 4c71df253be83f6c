import { Chalk, type ChalkInstance } from 'chalk';
import type { Run } from '../../results/model.js';
import type { Comparison } from '../compare/index.js';
import type { History } from '../history/index.js';
import type { Block } from './blocks.js';
import type { PageData } from './page/data.js';

// Each formatter loads only when it is asked for. `stdoutChalk` is given for text that goes to stdout, which
// also takes the terminal's width.

export const REPORT_FORMATS = ['table', 'markdown', 'csv', 'html', 'gbench', 'amd-csv'] as const;
export const COMPARISON_FORMATS = ['table', 'markdown', 'json', 'html'] as const;
export const DEFAULT_THRESHOLD = 2;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

const BY_EXTENSION: Readonly<Record<string, ReportFormat>> = { md: 'markdown', csv: 'csv', html: 'html', htm: 'html' };

/** The format that the name of an output file asks for. */
export function formatForPath(path: string): ReportFormat {
  return (
    Object.entries(BY_EXTENSION).find(([extension]) => path.toLowerCase().endsWith(`.${extension}`))?.[1] ?? 'table'
  );
}

async function drawBlocks(
  blocks: readonly Block[],
  format: 'table' | 'markdown',
  stdoutChalk?: ChalkInstance,
): Promise<string> {
  if (format === 'markdown') return (await import('./markdown.js')).formatMarkdown(blocks);
  const { formatTerminal } = await import('./terminal.js');
  if (!stdoutChalk) return formatTerminal(blocks, new Chalk({ level: 0 }));
  return formatTerminal(blocks, stdoutChalk, process.stdout.columns || Infinity);
}

const drawPage = async (data: PageData): Promise<string> => (await import('./html.js')).formatHtml(data);

export async function formatReport(
  runs: readonly Run[],
  format: ReportFormat,
  stdoutChalk?: ChalkInstance,
  thresholdPercent = DEFAULT_THRESHOLD,
): Promise<string> {
  if (format === 'csv') return (await import('./csv.js')).formatCsv(runs);
  if (format === 'amd-csv') return (await import('./csv.js')).formatAmdCsv(runs);
  if (format === 'gbench') return (await import('./gbench.js')).formatGbench(runs);
  if (format === 'html') return drawPage((await import('./page-data/runs.js')).runsPage(runs, thresholdPercent));
  return drawBlocks(runs.flatMap((await import('./run-blocks.js')).runBlocks), format, stdoutChalk);
}

export async function formatHistory(
  history: History,
  format: 'table' | 'markdown' | 'html',
  stdoutChalk?: ChalkInstance,
): Promise<string> {
  if (format === 'html') return drawPage((await import('./page-data/history.js')).historyPage(history));
  return drawBlocks((await import('./history-blocks.js')).historyBlocks(history), format, stdoutChalk);
}

export async function formatComparison(
  comparison: Comparison,
  format: (typeof COMPARISON_FORMATS)[number],
  stdoutChalk?: ChalkInstance,
): Promise<string> {
  if (format === 'json') return (await import('./json.js')).formatComparisonJson(comparison);
  if (format === 'html') {
    const pictures = await (await import('./page-data/pictures.js')).pagePictures(comparison);
    return drawPage((await import('./page-data/comparison.js')).comparisonPage(comparison, pictures));
  }
  const { comparisonBlocks, pullRequestBlocks } = await import('./comparison-blocks.js');
  return drawBlocks((format === 'markdown' ? pullRequestBlocks : comparisonBlocks)(comparison), format, stdoutChalk);
}
