import { Flags } from '@oclif/core';
import { ExitCode, UsageError } from '../base/errors.js';
import { colours } from '../host/cli/colour.js';
import { measuringFlags, selectionFlags } from '../host/cli/flags.js';
import { fileArgs, PlanCommand } from '../host/cli/plan-command.js';
import { readSelection, readSettings } from '../host/cli/read-flags.js';
import { readTolerance, toleranceFlag } from '../host/cli/tolerance.js';
import { printComparison, readVerdictFlags, verdictFlags } from '../host/cli/verdicts.js';

export default class Ab extends PlanCommand {
  static override summary = 'Measure your edit against HEAD, in turns, and fail on a regression.';
  static override description =
    'Both versions of a row are set up and checked several times, and their batches alternate, so a machine that ' +
    'drifts moves both. A row without a check must write what BASE writes. ' +
    'A row ends as soon as it is decided, or as unsure after --noise-timeout-secs. Its default ' +
    'is 10, with batches of 1 ms, a window of 6 and no least time. The output and the exit codes are those of "compare".';
  static override examples = [
    '<%= config.bin %> ab my-plugin',
    '<%= config.bin %> ab my-plugin --watch',
    '<%= config.bin %> ab my-plugin --base origin/main --format markdown',
    '<%= config.bin %> ab new.bench.ts --base old.bench.ts --threshold 0.5',
    '<%= config.bin %> ab my.bench.ts --by impl=naive',
  ];
  static override args = fileArgs;
  static override flags = {
    base: Flags.string({
      helpValue: 'REV|PATH',
      summary:
        'BASE is the same files at this git revision, or another file, package or capture. Default: HEAD, or the shaders as captured.',
      exclusive: ['by', 'tuned'],
    }),
    by: Flags.string({
      helpValue: 'KEY=VALUE',
      summary: 'BASE is the rows with this meta value, and NEW those with another.',
      exclusive: ['tuned'],
    }),
    tuned: Flags.string({ helpValue: 'FILE', summary: 'BASE is the default parameters, and NEW those of this file.' }),
    watch: Flags.boolean({ summary: 'Measure again whenever a file that the plugin imports or reads is saved.' }),
    profile: Flags.boolean({ summary: 'Also time each kernel of both sides, and show where the change is.' }),
    ...verdictFlags,
    tolerance: toleranceFlag,
    'allow-change': Flags.boolean({ summary: 'Judge the times of a row without a check although its output differs.' }),
    force: Flags.boolean({ summary: 'Compare rows although their versions differ in timer or stream mode.' }),
    ...selectionFlags,
    ...measuringFlags,
  };

  async run(): Promise<void> {
    const parsed = await this.parse(Ab);
    const { flags } = parsed;
    const { base, by, tuned, watch, adapter, force } = flags;
    if (watch && flags.format === 'html')
      throw new UsageError('--format html gives one page, and --watch a comparison at every save. Leave one out.');
    const options = { ...readVerdictFlags(flags), force, given: readSettings(flags), selection: readSelection(flags) };
    const tolerance = readTolerance(flags.tolerance);
    const sources = this.sources(parsed);
    const runtime = await this.runtimeFor(parsed);
    const { ab } = await import('../host/ab/run.js');
    const passed = await ab({
      ...options,
      base,
      by,
      tuned,
      watch,
      tolerance,
      allowChange: flags['allow-change'],
      adapter,
      sources,
      runtime,
      colours,
      dataDir: this.config.dataDir,
      areNamed: parsed.argv.length > 0,
      plan: (snapshots) => this.plan(parsed, runtime, snapshots),
      print: (comparison) => printComparison(comparison, flags),
    });
    if (!passed) process.exitCode = ExitCode.failed;
  }
}
