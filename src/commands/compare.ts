import { Args, Flags } from '@oclif/core';
import { ExitCode } from '../base/errors.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { printComparison, readVerdictFlags, verdictFlags } from '../host/cli/verdicts.js';
import { timeLimit } from '../host/discovery/time-limit.js';
import { compareFiles } from '../host/files/compare-files.js';
import { selector } from '../plan/selection.js';

const patterns = { multiple: true, multipleNonGreedy: true, helpValue: 'RE' } as const;

export default class Compare extends BaseCommand {
  static override summary = 'Show which rows got faster or slower, and fail on a regression.';
  static override description =
    'It pairs rows by id and compares their time per item. Exit 1: a row is slower, or a row of BASE is now ' +
    'missing, skipped, failed or unverified. Exit 2: nothing pairs, a file is dry, incomplete or outdated, the runs differ ' +
    'in adapter or settings, or the GPU itself was slower in one of them.';
  static override examples = [
    '<%= config.bin %> compare before.json after.json',
    '<%= config.bin %> compare main-runs/ branch-runs/ --threshold 1 --format markdown',
    '<%= config.bin %> compare before.json after.json --format html > changes.html',
    '<%= config.bin %> compare results.json --by impl=luma',
  ];
  static override args = {
    base: Args.string({
      description: 'A result file, a folder of repeats, or - for stdin.',
      required: true,
      ignoreStdin: true,
    }),
    new: Args.string({ description: 'The same. Leave it out with --by.', ignoreStdin: true }),
  };
  static override flags = {
    by: Flags.string({
      summary: 'Compare within BASE: rows with this meta value against those with another.',
      helpValue: 'KEY=VALUE',
    }),
    filter: Flags.string({ ...patterns, summary: 'Only rows whose name or id matches every one of these.' }),
    exclude: Flags.string({ ...patterns, summary: 'No rows whose name or id matches one of these.' }),
    ...verdictFlags,
    force: Flags.boolean({ summary: 'Compare runs that do not match or are incomplete, as across two GPUs.' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Compare);
    const comparison = await compareFiles(args.base, args.new, flags.by, {
      ...readVerdictFlags(flags),
      force: flags.force,
      select: selector({ filters: flags.filter, excludes: flags.exclude }, timeLimit),
    });
    await printComparison(comparison, flags);
    if (!comparison.passed) process.exitCode = ExitCode.failed;
  }
}
