import { Flags } from '@oclif/core';
import { BaseCommand } from '../base-command.js';
import { toJson } from '../report/json.js';
import { writeStdout } from '../results/destination.js';
import { describeMachine, machineRecord } from '../run/describe.js';

export default class Devices extends BaseCommand {
  static override summary = 'Show the adapters with their limits, features and timer.';
  static override description = 'The first is the one that "run" takes. With none, it says why and what to do.';
  static override examples = ['<%= config.bin %> devices', '<%= config.bin %> devices --json'];
  static override flags = { json: Flags.boolean({ summary: 'Print them as JSON, with every limit.' }) };

  async run(): Promise<void> {
    const { flags } = await this.parse(Devices);
    const { allAdapters } = await import('../worker/find-adapter.js');
    const machines = await allAdapters(this.config.dataDir);
    await writeStdout(flags.json ? toJson(machines.map(machineRecord), 2) : machines.map(describeMachine).join('\n'));
  }
}
