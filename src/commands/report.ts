import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../cli/base-command.js';
import { colours } from '../cli/colour.js';
import { formatForPath, formatReport, REPORT_FORMATS } from '../report/formats.js';
import { openDestination } from '../files/destination.js';
import { readRuns, refuseToReplace } from '../files/read.js';

export default class Report extends BaseCommand {
  static override summary = 'Show saved results as a table, Markdown, CSV, an HTML page or Google Benchmark JSON.';
  static override description =
    "It reads our JSON and NDJSON, and the JSON of AMD's primbench. The HTML is one file that works offline, " +
    'and it overlays the files that it is given.';
  static override examples = [
    '<%= config.bin %> report results.json',
    '<%= config.bin %> report before.json after.json --out report.html',
    '<%= config.bin %> report results.json --format gbench > benchmarks.json',
  ];
  static override strict = false;
  static override args = {
    file: Args.string({ description: 'Result files; - is stdin.', required: true, ignoreStdin: true }),
  };
  static override flags = {
    format: Flags.option({ options: REPORT_FORMATS })({
      summary: 'The default is table, or what the ending of --out says: .md, .csv or .html.',
    }),
    out: Flags.string({ summary: 'Write to this file, not to stdout.', helpValue: 'FILE' }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Report);
    const { out = '-', format = formatForPath(out) } = flags;
    if (!flags.format && /\.json$/i.test(out)) {
      this.logToStderr(
        'Warning: This writes a table, not JSON. For the JSON of Google Benchmark, add --format gbench.',
      );
    }
    const runs = await readRuns(argv as string[]);
    await refuseToReplace(argv as string[], out);
    const destination = await openDestination(out, '--out');
    await (await this.claims()).take(destination, '--out');
    await destination.write(
      await formatReport(runs, format, destination.kind === 'stdout' ? colours.stdout : undefined),
    );
  }
}
