import { ExitCode } from '../base/errors.js';
import { runFlags } from '../run/flags.js';
import { fileArgs, PlanCommand } from '../run/plan-command.js';
import { readOutputSettings, readSettings } from '../run/read-flags.js';

export default class Run extends PlanCommand {
  static override summary = 'Check and measure benchmarks.';
  static override description =
    'Each row is checked, measured until its noise is low, and checked again. A row that fails costs only itself, ' +
    'and makes the exit code 1. On a software adapter the default sizes and times are far smaller.';
  static override examples = [
    "<%= config.bin %> run --quick --filter 'data_type: i32, .*subalgo: predicate$'",
    "<%= config.bin %> run --algo fill -a type=i32 -a 'elements[pow2]=[20:28:4]' --json",
    "<%= config.bin %> run my.bench.ts --size '[1MiB,16MiB,256MiB]' --csv-out sizes.csv",
    '<%= config.bin %> run --shard 2/8 --json-out part-2.json --resume',
  ];
  static override args = fileArgs;
  static override flags = runFlags;

  async run(): Promise<void> {
    const parsed = await this.parse(Run);
    const { flags } = parsed;
    const plan = await this.plan(parsed);
    const [given, output] = [readSettings(flags), readOutputSettings(flags)];
    if (plan.plugins.length === 0) return;
    const [{ openOutputs }, { sweep }] = await Promise.all([import('../run/outputs.js'), import('../run/sweep.js')]);
    const tuned =
      flags.tuned === undefined ? {} : await (await import('../tune/apply.js')).applyTuned(flags.tuned, plan);
    const outputs = await openOutputs(flags, output, parsed.argv as string[]);
    const { dataDir } = this.config;
    const { adapter, resume } = flags;
    const result = await sweep({ plan, given, output, outputs, dataDir, adapter, resume, ...tuned });
    if (result.failed.length > 0) process.exitCode = ExitCode.failed;
  }
}
