import { Args } from '@oclif/core';
import { PluginHostCommand } from '../../host/cli/base-command.js';
import { titleOf } from '../../host/discovery/installed.js';

export default class Link extends PluginHostCommand {
  static override summary = 'Use a plugin from its folder, so that edits count at once.';
  static override description = 'Nothing is copied or installed. If it has dependencies, run npm install there first.';
  static override examples = ['<%= config.bin %> plugins link ./my-plugin'];
  static override args = { folder: Args.string({ description: "The package's folder.", default: '.' }) };

  async run(): Promise<void> {
    const { args } = await this.parse(Link);
    const { PluginManager } = await import('../../host/discovery/manage/manager.js');
    this.log(`Linked ${titleOf(await new PluginManager(this.config).link(args.folder))}.`);
  }
}
