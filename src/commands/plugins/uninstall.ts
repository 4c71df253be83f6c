import { Args } from '@oclif/core';
import { BaseCommand } from '../../host/cli/base-command.js';

export default class Uninstall extends BaseCommand {
  static override summary = 'Remove installed or linked plugins.';
  static override description = "A linked plugin's folder is left as it is.";
  static override examples = ['<%= config.bin %> plugins uninstall my-plugin'];
  static override hiddenAliases = ['plugins:remove', 'plugins:unlink'];
  static override args = {
    plugin: Args.string({ description: "The package's name, or where it came from.", required: true, multiple: true }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Uninstall);
    const { PluginManager } = await import('../../host/discovery/manage/manager.js');
    const manager = new PluginManager(this.config);
    for (const plugin of args.plugin.map((typed) => manager.find(typed))) {
      await manager.uninstall(plugin);
      this.log(`Removed ${plugin.name}.`);
    }
  }
}
