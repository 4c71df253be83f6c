import { Flags } from '@oclif/core';
import { toJson } from '../analysis/report/to-json.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { runtimeFlags } from '../host/cli/flags.js';
import { writeStdout } from '../host/files/destination.js';
import { describeMachine, machineRecord } from '../host/terminal/listings.js';

export default class Devices extends BaseCommand {
  static override summary = 'Show the adapters with their limits, features and timer.';
  static override description = 'The first is the one that "run" takes. With none, it says why and what to do.';
  static override examples = ['<%= config.bin %> devices', '<%= config.bin %> devices --runtime chrome --json'];
  static override flags = {
    ...runtimeFlags,
    json: Flags.boolean({ summary: 'Print them as JSON, with every limit.' }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Devices);
    const machines = await (await this.runtime(flags)).adapters();
    await writeStdout(flags.json ? toJson(machines.map(machineRecord), 2) : machines.map(describeMachine).join('\n'));
  }
}
