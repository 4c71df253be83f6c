import { Flags, type Interfaces } from '@oclif/core';
import type { CompareOptions, Comparison } from '../../analysis/compare/index.js';
import { COMPARISON_FORMATS, DEFAULT_THRESHOLD, formatComparison } from '../../analysis/report/formats.js';
import { UsageError } from '../../base/errors.js';
import { wasRead, writeStdout } from '../files/destination.js';
import { colours } from './colour.js';

/** What `compare` and `ab` share. */
export const verdictFlags = {
  threshold: Flags.string({
    summary: 'The least change that counts.',
    default: String(DEFAULT_THRESHOLD),
    helpValue: 'PERCENT',
  }),
  'allow-missing': Flags.boolean({ summary: 'Pass although rows are now missing, skipped, failed or unverified.' }),
  format: Flags.option({ options: COMPARISON_FORMATS })({
    summary: 'The default is table; markdown suits a pull request, and html is a page with a chart and a filter.',
  }),
  json: Flags.boolean({ summary: 'The same as --format json.', exclusive: ['format'] }),
};

type VerdictFlags = Interfaces.InferredFlags<typeof verdictFlags>;

export function readVerdictFlags(flags: VerdictFlags): CompareOptions {
  return { thresholdPercent: readThreshold(flags.threshold), allowMissing: flags['allow-missing'] };
}

export function readThreshold(threshold: string): number {
  if (/^(\d+\.?\d*|\.\d+)\s*%?$/.test(threshold.trim())) return Number.parseFloat(threshold);
  throw new UsageError(
    `--threshold takes a percentage of 0 or more, such as 2 or 0.5, not ${JSON.stringify(threshold)}.`,
  );
}

/** Says whether stdout still has a reader. One that stops early, such as head, must not turn a regression into a pass. */
export async function printComparison(comparison: Comparison, flags: VerdictFlags): Promise<boolean> {
  const text = await formatComparison(comparison, flags.json ? 'json' : (flags.format ?? 'table'), colours.stdout);
  return wasRead(writeStdout(text));
}
