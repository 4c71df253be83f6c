import { Flags } from '@oclif/core';
import { availableParallelism } from 'node:os';
import { ExitCode, UsageError } from '../base/errors.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { measuringFlags, runtimeFlags } from '../host/cli/flags.js';
import { writeStdout } from '../host/files/destination.js';
import { interruptible } from '../host/run/interrupt.js';
import { readFlag, wholeNumber } from '../plan/setting-rules.js';

const [CASES, MOST_CASES, MOST_JOBS, TIMEOUT] = [1200, 100_000, 8, 300];

export default class Selftest extends BaseCommand {
  static override summary = 'Check the library of primitives on your GPU.';
  static override description =
    'It makes up calls of every algorithm, with many types, operators, iterators and kernel parameters, and compares ' +
    'their outputs with those of plain JavaScript. A failed case makes the exit code 1, and the output is a bug report.';
  static override examples = [
    '<%= config.bin %> selftest',
    '<%= config.bin %> selftest --cases 100 --runtime firefox',
    '<%= config.bin %> selftest --seed 7 --case 412',
  ];
  static override flags = {
    cases: Flags.string({ helpValue: '<n>', summary: `How many calls to make up. Default: ${CASES}.` }),
    case: Flags.string({ helpValue: '<n>', summary: 'Try only the case with this number, and show it.' }),
    seed: Flags.string({ helpValue: '<n>', summary: 'Another seed gives other cases. Default: 1.' }),
    jobs: Flags.string({
      helpValue: '<n>',
      summary: `Workers at once, on a GPU under --runtime node. Default: half of the cores, up to ${MOST_JOBS}.`,
    }),
    timeout: Flags.string({ helpValue: '<secs>', summary: `A case fails if it takes longer. Default: ${TIMEOUT}.` }),
    ...runtimeFlags,
    adapter: measuringFlags.adapter,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Selftest);
    if (flags.case !== undefined && flags.cases !== undefined)
      throw new UsageError('--case names one case, and --cases says how many to try. Give only one of them.');
    const seed = readFlag('seed', flags.seed, wholeNumber(0, 2 ** 32 - 1)) ?? 1;
    const only = readFlag('case', flags.case, wholeNumber(0, MOST_CASES - 1));
    const cases = readFlag('cases', flags.cases, wholeNumber(1, MOST_CASES)) ?? CASES;
    const numbers = only === undefined ? [...Array(cases).keys()] : [only];
    const wanted = readFlag('jobs', flags.jobs, wholeNumber(1, 64));
    const timeout = readFlag('timeout', flags.timeout, wholeNumber(1, 86_400)) ?? TIMEOUT;
    const isNode = (flags.runtime ?? 'node').toLowerCase() === 'node';
    if (!isNode && wanted !== undefined) throw new UsageError('--jobs is for --runtime node. Leave it out.');
    const jobs = wanted ?? (isNode ? Math.min(MOST_JOBS, Math.ceil(availableParallelism() / 2)) : 1);

    const runtime = await this.runtime(flags);
    const [{ runSelftest }, { SelftestReport }, { StatusLine }, { colours }] = await Promise.all([
      import('../host/selftest/run.js'),
      import('../host/selftest/report.js'),
      import('../host/terminal/status-line.js'),
      import('../host/cli/colour.js'),
    ]);
    const [report, status] = [new SelftestReport(seed, numbers.length), new StatusLine(colours)];
    const print = async (text: string): Promise<void> => {
      if (text === '') return;
      status.clear();
      await writeStdout(text);
    };
    runtime.show?.({ part: 'title', title: 'selftest', detail: 'Checks the library on this GPU', failures: [] });
    await interruptible(async (signal) => {
      try {
        await runSelftest({
          seed,
          numbers,
          runtime,
          jobs,
          timeout,
          signal,
          adapter: flags.adapter,
          log: (line) => status.note(line),
          onStart: (machine) => print(report.heading(machine)),
          async onCase(tried) {
            const text = report.add(tried);
            if (report.failed.length > 0) process.exitCode = ExitCode.failed;
            await print(text);
            status.show(report.progress);
            runtime.show?.({ part: 'progress', name: report.progress, done: report.tried, total: numbers.length });
          },
        });
        runtime.show?.({ part: 'end', text: `${report.progress}.`, isProblem: report.failed.length > 0 });
      } finally {
        await print(report.summary);
      }
    });
  }
}
