import { Args, Flags } from '@oclif/core';
import { withoutCopies } from '../analysis/compare/copies.js';
import { formatForPath, formatHistory, formatReport, REPORT_FORMATS } from '../analysis/report/formats.js';
import { safeText } from '../analysis/report/text.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { colours } from '../host/cli/colour.js';
import { readThreshold, verdictFlags } from '../host/cli/verdicts.js';
import { openDestination } from '../host/files/destination.js';
import { FILE_KINDS } from '../host/files/kinds.js';
import { readTrees } from '../host/files/read.js';

export default class Report extends BaseCommand {
  static override summary = 'Show saved results as a table, Markdown, CSV, an HTML page or Google Benchmark JSON.';
  static override description =
    "It reads our JSON and NDJSON, and the JSON of AMD's primbench. The HTML is one file that works offline, " +
    'and it compares the files that it is given. A folder is a history: each row by commit, with its steps and failures.';
  static override examples = [
    '<%= config.bin %> report results.json',
    '<%= config.bin %> report before.json after.json --out report.html',
    '<%= config.bin %> report nightly/ --out history.html',
    '<%= config.bin %> report results.json --format gbench > benchmarks.json',
  ];
  static override strict = false;
  static override args = {
    file: Args.string({
      description: 'Result files, or a folder of runs of many commits; - is stdin.',
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    format: Flags.option({ options: REPORT_FORMATS })({
      summary: 'The default is table, or what the ending of --out says: .md, .csv or .html.',
    }),
    out: Flags.string({ summary: 'Write to this file, not to stdout.', helpValue: 'FILE' }),
    threshold: verdictFlags.threshold,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Report);
    const { out = '-', format = formatForPath(out) } = flags;
    const threshold = readThreshold(flags.threshold);
    const { folders, runs: read, unread } = await readTrees(argv as string[]);
    const runs = folders.length > 0 ? withoutCopies(read) : read;
    const holds = FILE_KINDS[format === 'table' || format === 'markdown' ? 'text' : format];
    const destination = await openDestination(out, '--out', holds);
    if (!flags.format && /\.json$/i.test(out))
      this.warnUser('This writes a table, not JSON. For the JSON of Google Benchmark, add --format gbench.');
    await (await this.claims()).take(destination, '--out');
    const chalk = destination.kind === 'stdout' ? colours.stdout : undefined;
    // A history's table names them itself.
    if (!chalk || format !== 'table') for (const cause of unread) this.warnUser(`Left out: ${safeText(cause)}`);
    if (folders.length === 0 || (format !== 'table' && format !== 'markdown' && format !== 'html'))
      return destination.write(await formatReport(runs, format, chalk, threshold));
    const { readLog } = await import('../host/files/git-log.js');
    const { historyOf } = await import('../analysis/history/index.js');
    const history = historyOf(folders.join(', '), runs, await readLog(runs, [...folders, '.']), threshold, unread);
    await destination.write(await formatHistory(history, format, chalk));
  }
}
