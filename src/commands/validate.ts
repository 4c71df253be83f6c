import { Args } from '@oclif/core';
import { dirname } from 'node:path';
import { caveatsOf, tallyOf } from '../analysis/report/describe.js';
import { count, safeText } from '../analysis/report/text.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { captureAt } from '../host/discovery/sources.js';
import { readRun } from '../host/files/read.js';

const LAYOUTS = { json: 'primbench JSON', ndjson: 'primbench NDJSON', amd: "JSON of AMD's primbench" };

/** Unlike a run, it also reads all the data. */
async function describeCapture(path: string): Promise<string[]> {
  const { folder, capture, shaders, edited } = (await import('../host/discovery/capture/read.js')).readCapture(path);
  for (const file of capture.data) folder.readData(file);
  const parts = [count(capture.frames, 'frame'), count(Object.keys(shaders).length, 'shader')];
  return [
    `${folder.label} is a valid capture of ${capture.name}: ${parts.join(' and ')}.`,
    ...edited.map((file) => `${file} is edited.`),
    ...(capture.omitted ?? []).map((sentence) => `Not captured: ${sentence}`),
  ];
}

export default class Validate extends BaseCommand {
  static override summary = 'Check a result file or a capture against its schema.';
  static override description =
    "It reads our JSON and NDJSON, and the JSON of AMD's primbench. A file that is not valid exits 2, with the cause " +
    'and its JSON path. Failed rows and an incomplete run are reported, but leave a file valid.';
  static override examples = [
    '<%= config.bin %> validate results.json',
    '<%= config.bin %> run --quick --algo fill --ndjson | <%= config.bin %> validate -',
  ];
  static override args = {
    file: Args.string({ description: 'A result file, a capture, or - for stdin.', required: true, ignoreStdin: true }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Validate);
    const capture = captureAt(args.file);
    if (capture) return this.log((await describeCapture(dirname(capture))).map(safeText).join('\n'));
    const { label, layout, result } = await readRun(args.file);
    const lines = [`${label} is valid ${LAYOUTS[layout]}: ${tallyOf(result)}.`, ...caveatsOf(result)];
    this.log(lines.map(safeText).join('\n'));
  }
}
