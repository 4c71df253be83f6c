import { Args } from '@oclif/core';
import { maskSource } from '../../base/mask-secrets.js';
import { PluginHostCommand } from '../../host/cli/base-command.js';
import { titleOf } from '../../host/discovery/installed.js';
import { interruptible } from '../../host/run/interrupt.js';

export default class Install extends PluginHostCommand {
  static override summary = 'Install plugins from npm, git, a folder or a tarball.';
  static override description =
    'A plugin is code that runs with your rights, from the moment it is installed. Install only what you trust. ' +
    'The package is copied into the data folder, and replaces an earlier one of the same name.';
  static override examples = [
    '<%= config.bin %> plugins install ./my-plugin',
    '<%= config.bin %> plugins install my-plugin-0.1.0.tgz',
    '<%= config.bin %> plugins install git+https://example.com/my-plugin.git#v1',
    '<%= config.bin %> plugins install @my-scope/my-plugin@^1',
  ];
  static override hiddenAliases = ['plugins:add'];
  static override args = {
    plugin: Args.string({
      description: 'An npm name, a git URL, a folder or a tarball.',
      required: true,
      multiple: true,
    }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Install);
    const { PluginManager } = await import('../../host/discovery/manage/manager.js');
    const manager = new PluginManager(this.config);
    for (const typed of args.plugin) {
      this.logToStderr(`Installing ${maskSource(typed)}`);
      const plugin = await interruptible((signal) => manager.install(typed, signal));
      this.log(`Installed ${titleOf(plugin)}.`);
    }
  }
}
