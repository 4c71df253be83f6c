import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../host/cli/base-command.js';
import { writeEditorTypes, writePlugin } from '../host/discovery/manage/scaffold.js';

export default class Init extends BaseCommand {
  static override summary = 'Start a plugin package, with a checked kernel that runs at once.';
  static override examples = ['<%= config.bin %> init my-plugin', '<%= config.bin %> init . --types-only'];
  static override args = {
    dir: Args.string({ description: 'The folder, which also names the package and its algorithm.', required: true }),
  };
  static override flags = {
    'types-only': Flags.boolean({
      summary: "Only point the editor at this copy's types: for a clone of a plugin, or a folder of plugin files.",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Init);
    if (flags['types-only']) {
      await writeEditorTypes(args.dir);
      return this.log(`A tsconfig.json in ${args.dir} gets the types with "extends": "./.primbench/tsconfig.json".`);
    }
    const name = await writePlugin(args.dir);
    const dir = /^[\w./\\:-]+$/.test(args.dir) ? args.dir : `'${args.dir.replaceAll("'", "'\\''")}'`;
    this.log(`Created the plugin ${name}. Its benchmark is in index.ts, and its kernel in kernel.wgsl.`);
    this.log(`  Run it:      primbench run ${dir}`);
    this.log(`  Install it:  primbench plugins install ${dir}`);
  }
}
