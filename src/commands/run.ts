import type { Interfaces } from '@oclif/core';
import { existsSync } from 'node:fs';
import { untouchedWarning } from '../analysis/report/text.js';
import { ExitCode } from '../base/errors.js';
import { DEFAULTS } from '../host/capture/job.js';
import { isPage } from '../host/capture/target.js';
import { runFlags } from '../host/cli/flags.js';
import { fileArgs, PlanCommand } from '../host/cli/plan-command.js';
import { readCommandSettings, readSettings } from '../host/cli/read-flags.js';
import type { Runtime } from '../host/runtimes/runtime.js';
import { SETTINGS } from '../plan/settings-table.js';

type Parsed = Pick<Interfaces.ParserOutput, 'argv' | 'raw'> & { flags: Interfaces.InferredFlags<typeof runFlags> };

export default class Run extends PlanCommand {
  static override summary = 'Check and measure benchmarks.';
  static override description =
    'Each row is checked, measured until its noise is low, and checked again. A row that fails costs only itself, ' +
    'and makes the exit code 1. On a software adapter the default sizes and times are far smaller.';
  static override examples = [
    "<%= config.bin %> run --quick --filter 'data_type: i32, .*subalgo: predicate$'",
    "<%= config.bin %> run --algo fill -a type=i32 -a 'elements[pow2]=[20:28:4]' --json",
    "<%= config.bin %> run my.bench.ts --size '[1MiB,16MiB,256MiB]' --csv-out sizes.csv",
    '<%= config.bin %> run my.bench.ts --runtime firefox',
    '<%= config.bin %> run http://localhost:5173 --profile',
    '<%= config.bin %> run --shard 2/8 --json-out part-2.json --resume',
  ];
  static override args = fileArgs;
  static override flags = runFlags;

  async run(): Promise<void> {
    const parsed = await this.parse(Run);
    const [{ flags }, files] = [parsed, parsed.argv as string[]];
    const runtime = await this.runtimeFor(parsed);
    if (!files.some(isPage)) return this.#measure(parsed, runtime);
    const [{ withPagesCaptured }, { colours }] = await Promise.all([
      import('../host/capture/pages.js'),
      import('../host/cli/colour.js'),
    ]);
    const { seed = SETTINGS.seed.default } = readSettings(flags);
    // Another runtime's program, and the names of its adapters, mean nothing to Chrome.
    const inChrome = flags.runtime?.toLowerCase() === 'chrome' && {
      adapter: flags.adapter,
      runtimePath: flags['runtime-path'],
    };
    const adapter = flags.adapter?.toLowerCase() === 'software' ? 'software' : undefined;
    const options = { ...DEFAULTS, seed, adapter, ...inChrome, dataDir: this.config.dataDir };
    const raw = parsed.raw.filter(({ type, input }) => type !== 'arg' || !isPage(input));
    await withPagesCaptured(files, options, colours, (argv) => this.#measure({ flags, argv, raw }, runtime));
  }

  async #measure(parsed: Parsed, runtime: Runtime): Promise<void> {
    const { flags } = parsed;
    const plan = await this.plan(parsed, runtime);
    const [given, command] = [readSettings(flags), readCommandSettings(flags)];
    const [{ claimOutputs, openOutputs }, { runPlan }, { colours }] = await Promise.all([
      import('../host/run/outputs.js'),
      import('../host/run/run.js'),
      import('../host/cli/colour.js'),
    ]);
    const tuned =
      command.tuned === undefined ? {} : await (await import('../host/tune/apply.js')).applyTuned(command.tuned, plan);
    const { adapter, resume, json, ndjson } = flags;
    const opened = await openOutputs({ ...command, json, ndjson, resume });
    const isDefault = Reflect.get(flags, 'json-out') === undefined && !resume;
    const outputs = await claimOutputs(opened, await this.claims(), isDefault);
    const file = outputs.resultFile;
    const hasEarlier = file !== undefined && existsSync(file.target);
    if (hasEarlier && isDefault)
      await (await import('../host/run/keep-earlier.js')).keepEarlier(file, await this.keeper('results'));
    if (hasEarlier && !resume) await (await import('../host/run/outdated.js')).markOutdated(file, this.warnUser);
    if (plan.plugins.length === 0) {
      if (hasEarlier) this.warnUser(untouchedWarning(file.path));
      return;
    }
    const named = file ? { ...command, jsonOut: file.path } : command;
    const result = await runPlan({ plan, given, command: named, outputs, runtime, adapter, resume, colours, ...tuned });
    if (result.failed.length > 0) process.exitCode = ExitCode.failed;
  }
}
