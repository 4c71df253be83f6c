import { Flags } from '@oclif/core';
import { toJson } from '../analysis/report/to-json.js';
import { ExitCode } from '../base/errors.js';
import { measuringFlags, selectionFlags } from '../host/cli/flags.js';
import { fileArgs, PlanCommand } from '../host/cli/plan-command.js';
import { readSettings } from '../host/cli/read-flags.js';
import { readTolerance, toleranceFlag } from '../host/cli/tolerance.js';
import { openDestination, writeStdout } from '../host/files/destination.js';
import { FILE_KINDS } from '../host/files/kinds.js';
import { number, readFlag } from '../plan/setting-rules.js';

const BUDGET = number('seconds, from 1 to 1000000', (secs) => secs >= 1 && secs <= 1e6);

export default class Tune extends PlanCommand {
  static override summary = "Search a kernel's parameters on this GPU.";
  static override description =
    "Every variant must pass the benchmark's check, or without one write what the default writes. " +
    'A winner must beat the default by more than the noise. ' +
    'Rows are measured as with --quick, but with a noise timeout of 0.05 s. "run --tuned FILE" uses the winners.';
  static override examples = [
    '<%= config.bin %> tune --algo fill --dry',
    '<%= config.bin %> tune --algo fill -a type=i32 --budget 60 --out tuned.json',
    "<%= config.bin %> tune my.bench.ts -p 'bs=[128,256]' -p 'ipt=[4:16:4]' --baseline bs=64,ipt=1 --json",
  ];
  static override args = fileArgs;
  static override flags = {
    ...selectionFlags,
    ...measuringFlags,
    budget: Flags.string({ helpValue: '<secs>', summary: 'The most time that the command takes. Default: 60.' }),
    param: Flags.string({
      char: 'p',
      helpValue: '<label>=<values>',
      summary: 'Replace the values of a parameter: bs=256, bs=[128,512], ipt=[4:16:4], bs[pow2]=[6:10].',
      multiple: true,
      multipleNonGreedy: true,
    }),
    baseline: Flags.string({
      helpValue: '<label>=<value>,…',
      summary: "The parameters to beat, in place of the kernel's default.",
    }),
    tolerance: toleranceFlag,
    out: Flags.string({
      helpValue: '<path>',
      summary: 'The tuned file, whose other groups stay; - is stdout. Default: tuned.json.',
    }),
    json: Flags.boolean({ summary: 'Print JSON, and write no file unless --out names one.' }),
    resume: Flags.boolean({ summary: 'Go on with the search that the tuned file holds.' }),
    dry: Flags.boolean({ summary: 'Print the size of each search, without a GPU.' }),
  };

  async run(): Promise<void> {
    const parsed = await this.parse(Tune);
    const { flags } = parsed;
    const [given, budgetSecs = 60] = [readSettings(flags), readFlag('budget', flags.budget, BUDGET)];
    const tolerance = readTolerance(flags.tolerance);
    const runtime = await this.runtimeFor(parsed);
    const plan = await this.plan(parsed, runtime);
    if (plan.plugins.length === 0) return;
    const { countSpaces, requestOf } = await import('../host/tune/tasks.js');
    const request = requestOf(plan, flags);
    if (flags.dry) {
      const { formatCounts } = await import('../host/tune/format.js');
      return writeStdout(flags.json ? toJson(countSpaces(request), 2) : formatCounts(countSpaces(request)));
    }

    const paths = new Set([flags.out ?? (flags.json ? '-' : 'tuned.json'), ...(flags.json ? ['-'] : [])]);
    const claims = await this.claims();
    const claim = flags.out === undefined && !flags.resume ? 'takeOrRename' : 'take';
    const outputs = await Promise.all(
      [...paths].map(async (path) => claims[claim](await openDestination(path, '--out', FILE_KINDS.tuned), '--out')),
    );
    const [{ tune }, { colours }] = await Promise.all([import('../host/tune/run.js'), import('../host/cli/colour.js')]);
    const { adapter, resume } = flags;
    const isRenamed = outputs.some(({ path }) => !paths.has(path));
    const keep = await this.keeper('tuned');
    const options = {
      plan,
      request,
      given,
      budgetSecs,
      tolerance,
      outputs,
      isRenamed,
      keep,
      resume,
      runtime,
      adapter,
      colours,
    };
    if (!(await tune(options))) process.exitCode = ExitCode.failed;
  }
}
