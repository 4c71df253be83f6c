import { Args, Flags } from '@oclif/core';
import { copiesAmong, withoutTwins } from '../analysis/compare/copies.js';
import { merge } from '../analysis/compare/merge.js';
import { formatJson } from '../analysis/report/json.js';
import { safeText } from '../analysis/report/text.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { openDestination } from '../host/files/destination.js';
import { FILE_KINDS } from '../host/files/kinds.js';
import { readRun, readRuns } from '../host/files/read.js';
import { keepEarlier } from '../host/run/keep-earlier.js';

export default class Merge extends BaseCommand {
  static override summary = 'Join the shards of a run into one result file.';
  static override description =
    'It also joins whole runs over different rows. It refuses parts that overlap or that were measured differently, ' +
    'names the shards that are missing, and warns of parts that ran at once on one GPU.';
  static override examples = [
    '<%= config.bin %> merge shards/*.json --out results.json',
    '<%= config.bin %> merge shards/*.json --allow-missing | <%= config.bin %> report -',
  ];
  static override strict = false;
  static override args = {
    file: Args.string({ description: 'Result files; - is stdin.', required: true, ignoreStdin: true }),
  };
  static override flags = {
    out: Flags.string({ summary: 'Write to this file, not to stdout.', helpValue: 'FILE' }),
    'allow-missing': Flags.boolean({
      summary: 'Accept missing, unfinished and outdated shards, and mark the result incomplete.',
    }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Merge);
    const { result, warnings } = merge(withoutTwins(await readRuns(argv as string[])), flags['allow-missing']);
    for (const warning of warnings) this.warnUser(safeText(warning));
    const destination = await openDestination(flags.out ?? '-', '--out', FILE_KINDS.result);
    await (await this.claims()).take(destination, '--out');
    // With its name forgotten, `--out *.json` takes the first of the parts, whose rows the others lack.
    const earlier = destination.kind === 'file' ? await readRun(destination.target).catch(() => undefined) : undefined;
    if (earlier && !copiesAmong([{ label: '', result }, earlier]).has(earlier))
      await keepEarlier(destination, await this.keeper('results'));
    await destination.write(formatJson(result));
  }
}
