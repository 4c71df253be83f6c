import { Flags } from '@oclif/core';
import { maskSource } from '../../base/mask-secrets.js';
import { BaseCommand } from '../../host/cli/base-command.js';
import { installedPlugins, manifestOf } from '../../host/discovery/installed.js';

export default class Plugins extends BaseCommand {
  static override summary = 'List the installed and the linked plugins.';
  static override hiddenAliases = ['plugins:list'];
  static override examples = ['<%= config.bin %> plugins', '<%= config.bin %> plugins --json'];
  static override flags = {
    json: Flags.boolean({ summary: 'Print [{name, version, linked, source, root}].' }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Plugins);
    const plugins = installedPlugins(this.config.dataDir).map((plugin) => ({
      name: plugin.name,
      version: manifestOf(plugin)?.version ?? '',
      linked: plugin.type === 'link',
      source: maskSource(plugin.url ?? plugin.root),
      root: plugin.root,
    }));
    if (flags.json) return this.log(JSON.stringify(plugins, null, 2));
    if (plugins.length === 0) this.logToStderr('No plugins are installed. "primbench init DIR" starts one.');
    for (const { name, version, linked, source } of plugins) {
      this.log(`${name} ${version || '(no version)'}, ${linked ? 'linked to' : 'from'} ${source}`);
    }
  }
}
