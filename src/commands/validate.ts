import { Args } from '@oclif/core';
import { caveatsOf, tallyOf } from '../analysis/report/describe.js';
import { safeText } from '../analysis/report/text.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { readRun } from '../host/files/read.js';

const LAYOUTS = { json: 'primbench JSON', ndjson: 'primbench NDJSON', amd: "JSON of AMD's primbench" };

export default class Validate extends BaseCommand {
  static override summary = 'Check a result file against its schema.';
  static override description =
    "It reads our JSON and NDJSON, and the JSON of AMD's primbench. A file that is not valid exits 2, with the cause " +
    'and its JSON path. Failed rows and an incomplete run are reported, but leave a file valid.';
  static override examples = [
    '<%= config.bin %> validate results.json',
    '<%= config.bin %> run --quick --algo fill --ndjson | <%= config.bin %> validate -',
  ];
  static override args = {
    file: Args.string({ description: 'A result file, or - for stdin.', required: true, ignoreStdin: true }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Validate);
    const { label, layout, result } = await readRun(args.file);
    const lines = [`${label} is valid ${LAYOUTS[layout]}: ${tallyOf(result)}.`, ...caveatsOf(result)];
    this.log(lines.map(safeText).join('\n'));
  }
}
