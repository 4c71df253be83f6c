import { execa } from 'execa';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { onWindows, windowsPath } from './wine.js';

// Dawn finds the libraries beside it only under a path that fits the system's code page.
const home = mkdtempSync(join(process.env.WINEPREFIX, 'drive_c', 'Zoë Müller '));
const clone = join(home, 'primbench');
export const bystander = join(home, 'bystander.exe');
export const temporary = join(home, 'temp');
export const localAppData = join(home, 'local');
export const executable = windowsPath(join(clone, 'bin/run.js'));

const env = {
  // Dawn's D3D12 does not start on Wine.
  DAWNNODE_BACKEND: 'vulkan',
  NO_COLOR: '1',
  PRIMBENCH_DATA_DIR: undefined,
};

/** Copies the source to drive C, and builds it there with Windows' Node. */
export async function install() {
  for (const folder of [temporary, localAppData]) mkdirSync(folder);
  for (const name of readdirSync('.').filter((each) => !/^(\.|node_modules$|dist$|oclif\.)/.test(each)))
    cpSync(name, join(clone, name), { recursive: true });
  symlinkSync(join(process.cwd(), 'node_modules'), join(clone, 'node_modules'));
  await execa`x86_64-w64-mingw32-gcc -municode test/systems/bystander.c -o ${bystander}`;
  const { exitCode, stderr } = await onWindows('node', ['scripts/build.js'], { cwd: clone });
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
}

/** Commands in a new folder, whose name has all that a URL, a shell or a code page would trip over. */
export function workplace(name = '日本 #1 (100%) & ') {
  const cwd = mkdtempSync(join(home, name));
  const variables = { TEMP: windowsPath(temporary), LOCALAPPDATA: windowsPath(localAppData) };
  const run = (program, ...args) =>
    onWindows(program, args, { cwd, env: { ...env, WINDOWS_VARIABLES: JSON.stringify(variables) } });
  const succeed = async (...args) => {
    const { exitCode, stdout, stderr } = await run(...args);
    expect(exitCode, `${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
    return stdout;
  };
  return {
    cwd,
    attempt: (...args) => run('node', executable, ...args),
    primbench: (...args) => succeed('node', executable, ...args),
    git: (...args) => succeed('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args),
    /** Presses Ctrl-C once that file exists. */
    interrupt: (file, ...args) =>
      run(windowsPath(bystander), 'interrupt', file, ['node', executable, ...args].map((arg) => `"${arg}"`).join(' ')),
    /** Leaves a program that waits for that file, and gives its ended parent's id. It gets no stderr to keep open. */
    abandon: async (file) =>
      Number((await execa('wine', [bystander, 'abandon', file], { cwd, stderr: 'ignore' })).stdout),
    /** Gives the function that lets go of all held files. */
    async hold(file, share) {
      const holder = run(windowsPath(bystander), 'hold', file, String(share));
      const ended = await Promise.race([once(holder.stdout, 'data').then(() => undefined), holder]);
      if (ended) throw new Error(`The holder of ${file} ended with ${ended.exitCode}.\n${ended.stderr}`);
      return () => (writeFileSync(join(cwd, 'release'), ''), holder);
    },
  };
}

/** The command lines that hold this text. Wine's processes are Linux's too. */
export const processesWith = async (text) => (await execa({ reject: false })`pgrep --list-full --full ${text}`).stdout;
