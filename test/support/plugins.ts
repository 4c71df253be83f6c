import { execa } from 'execa';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { primbench, scratchFolder } from './cli.js';

/** Writes the files, by their paths in the folder. What is not text is written as JSON. */
export function writeFiles(folder: string, files: Record<string, unknown>): string {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof contents === 'string' ? contents : JSON.stringify(contents));
  }
  return folder;
}

/** A plugin with one row, whose algorithm has the plugin's name. */
export function pluginCode(name: string, meta = ''): string {
  return `
    import { definePlugin, u32 } from 'primbench';
    export default definePlugin({
      name: '${name}',
      register: (executor) => executor.queue({
        meta: () => ({ algo: '${name}', type: u32.name, ${meta} }),
        async run(state) {
          const output = state.buffer(64);
          state.setItems(16);
          await state.run((stream) => stream.encoder.clearBuffer(output));
        },
      }),
    });`;
}

export function writePackage(folder: string, name: string, manifest = {}): string {
  return writeFiles(folder, {
    'package.json': { name, version: '1.0.0', type: 'module', primbench: './index.js', ...manifest },
    'index.js': pluginCode(name),
  });
}

export async function commitAll(folder: string): Promise<void> {
  const git = execa({ cwd: folder });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet -m test`;
}

/** A user with a working folder and a data folder of their own, whose commands `start` runs. */
export function newUser(env = {}, start = primbench) {
  const cwd = scratchFolder();
  const dataDir = scratchFolder();
  const run = (...args: string[]) => start(args, { cwd, env: { PRIMBENCH_DATA_DIR: dataDir, ...env } });
  /** The stdout of a command that must succeed. */
  const ok = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await run(...args);
    if (exitCode !== 0) throw new Error(`primbench ${args.join(' ')} exited with ${exitCode}:\n${stderr}`);
    return String(stdout);
  };
  return { cwd, dataDir, run, ok, json: async (...args: string[]) => JSON.parse(await ok(...args, '--json')) };
}
