import { Args, Flags } from '@oclif/core';
import { shellWord } from '../analysis/report/text.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { writeEditorTypes, writePlugin, writeShader } from '../host/discovery/manage/scaffold.js';
import { isShaderPath } from '../protocol/shader-file.js';

export default class Init extends BaseCommand {
  static override summary = 'Start a shader or a plugin package that runs at once.';
  static override examples = [
    '<%= config.bin %> init blur.wgsl',
    '<%= config.bin %> init my-plugin',
    '<%= config.bin %> init . --types-only',
  ];
  static override args = {
    dir: Args.string({
      description: 'A .wgsl file, or the folder of a package. It also names the algorithm.',
      required: true,
    }),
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
    const dir = shellWord(args.dir);
    if (isShaderPath(args.dir)) {
      await writeShader(args.dir);
      this.log(`Created the shader ${args.dir}. Its comments say how it is measured.`);
      this.log(`  Run it:   primbench run ${dir}`);
      return this.log(`  Tune it:  primbench tune ${dir}`);
    }
    const name = await writePlugin(args.dir);
    this.log(`Created the plugin ${name}. Its benchmark is in index.ts, and its kernel in kernel.wgsl.`);
    this.log(`  Run it:      primbench run ${dir}`);
    this.log(`  Install it:  primbench plugins install ${dir}`);
  }
}
