import { Flags } from '@oclif/core';
import { BaseCommand } from '../host/cli/base-command.js';
import { interruptible } from '../host/run/interrupt.js';
import { driverNames } from '../host/runtimes/node/drivers/sources.js';

export default class Setup extends BaseCommand {
  static override summary = 'Install a software Vulkan driver, if there is no usable adapter.';
  static override description =
    'For Linux. The driver goes into the data folder (PRIMBENCH_DATA_DIR) and needs no root. ' +
    'A hardware adapter always wins over it, unless a run says --adapter software.';
  static override examples = [
    '<%= config.bin %> setup',
    '<%= config.bin %> setup --force',
    '<%= config.bin %> setup --driver swiftshader',
  ];
  static override flags = {
    force: Flags.boolean({ summary: 'Install even where an adapter works.' }),
    driver: Flags.option({ options: driverNames })({ summary: 'Install this driver. Implies --force.' }),
    json: Flags.boolean({ summary: 'Print the adapter, and the variables that select it, as JSON.' }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Setup);
    const { setUp } = await import('../host/runtimes/node/drivers/setup.js');
    const progress = (message: string): void => this.logToStderr(message);
    const result = await interruptible((signal) => setUp(this.config.dataDir, { ...flags, signal, progress }));
    const { name, is_software } = result.adapter;
    const adapter = `the ${is_software ? 'software' : 'hardware'} adapter ${name}`;
    if (flags.json) this.log(JSON.stringify(result, null, 2));
    else this.log(result.installed ? `Installed ${adapter}.` : `Nothing to install: ${adapter} works.`);
  }
}
