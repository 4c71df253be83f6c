import { Flags } from '@oclif/core';
import { safeText } from '../analysis/report/text.js';
import { toJson } from '../analysis/report/to-json.js';
import { selectionFlags, shardFlag } from '../host/cli/flags.js';
import { fileArgs, PlanCommand } from '../host/cli/plan-command.js';
import { writeStdout } from '../host/files/destination.js';

export default class List extends PlanCommand {
  static override summary = 'Print the ids of the rows that "run" would measure. It needs no GPU.';
  static override examples = [
    '<%= config.bin %> list --algo fill',
    "<%= config.bin %> list my.bench.ts -a 'type=[u32,f32]' --json",
    '<%= config.bin %> list --options',
  ];
  static override args = fileArgs;
  static override flags = {
    ...selectionFlags,
    shard: shardFlag,
    json: Flags.boolean({ summary: 'Print [{id, name, meta}].', exclusive: ['options'] }),
    options: Flags.boolean({ summary: "Print each plugin's axes, options and default settings instead." }),
  };

  async run(): Promise<void> {
    const parsed = await this.parse(List);
    const plan = await this.plan(parsed);
    if (parsed.flags.options) {
      const { describeOptions } = await import('../host/terminal/listings.js');
      return writeStdout(describeOptions(plan));
    }
    const rows = plan.specializations.map(({ id, name, meta }) => ({ id, name, meta }));
    await writeStdout(parsed.flags.json ? toJson(rows, 2) : rows.map(({ id }) => `${safeText(id)}\n`).join(''));
  }
}
