import { Args } from '@oclif/core';
import { safeLines } from '../../analysis/report/text.js';
import { ExitCode, UsageError } from '../../base/errors.js';
import { PluginHostCommand } from '../../host/cli/base-command.js';
import { installedPlugins, titleOf } from '../../host/discovery/installed.js';
import { interruptible } from '../../host/run/interrupt.js';

export default class Update extends PluginHostCommand {
  static override summary = 'Install plugins again from where they came from.';
  static override description = 'One that cannot be updated stays as it is, and the exit code is 1.';
  static override examples = ['<%= config.bin %> plugins update', '<%= config.bin %> plugins update my-plugin'];
  static override args = {
    plugin: Args.string({ description: "The package's name. Default: all.", multiple: true }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Update);
    const { PluginManager } = await import('../../host/discovery/manage/manager.js');
    const manager = new PluginManager(this.config);
    const plugins = args.plugin?.map((typed) => manager.find(typed)) ?? installedPlugins(this.config.dataDir);
    if (plugins.length === 0) this.logToStderr('No plugins are installed.');
    for (const plugin of plugins) {
      try {
        if (plugin.type === 'link') this.log(`${plugin.name} is linked, and so always current.`);
        else this.log(`Updated to ${titleOf(await interruptible((signal) => manager.update(plugin, signal)))}.`);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        this.logToStderr(`Error: ${safeLines(error.message)}`);
        process.exitCode = ExitCode.failed;
      }
    }
  }
}
