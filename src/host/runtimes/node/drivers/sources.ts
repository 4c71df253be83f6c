import { existsSync, realpathSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';

export const driverNames = ['lavapipe', 'swiftshader'] as const;
export type DriverName = (typeof driverNames)[number];

export type RunProgram = (program: string, args: readonly string[], cwd: string) => Promise<unknown>;

/** One way to get a software driver without root. */
export interface DriverSource {
  readonly driver: DriverName;
  readonly origin: string;
  /** Puts the driver and a Vulkan loader into the folder, and gives their paths relative to it. */
  fetch(folder: string, run: RunProgram): Promise<{ library: string; loader: string }>;
}

const swiftShader = { library: 'libvk_swiftshader.so', loader: 'libvulkan.so.1' };

/** The sources that this machine offers, best first: lavapipe runs barriers many times faster than SwiftShader. */
export function driverSources(): DriverSource[] {
  const conda = ['micromamba', 'mamba', 'conda'].filter(findOnPath);
  return [
    ...conda.map(condaSource),
    ...browserFolders().map(browserSource),
    ...(findOnPath('apt-get') && findOnPath('dpkg') ? [aptSource] : []),
  ];
}

function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

function condaSource(program: string): DriverSource {
  return {
    driver: 'lavapipe',
    origin: `conda-forge, with ${program}`,
    async fetch(folder, run) {
      const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
      const packages = ['mesa-lavapipe', 'libvulkan-loader'];
      await run(program, ['create', ...options, '--prefix', join(folder, 'conda'), ...packages], folder);
      return { library: 'conda/lib/libvulkan_lvp.so', loader: 'conda/lib/libvulkan.so.1' };
    },
  };
}

/** Chrome and Chromium bring SwiftShader along, beside their real executable. */
function browserFolders(): string[] {
  const folders = ['google-chrome', 'chromium', 'chromium-browser'].flatMap((name) => {
    const launcher = findOnPath(name);
    return launcher ? [dirname(realpathSync(launcher)), join(launcher, '../../lib', name)] : [];
  });
  const complete = (folder: string): boolean =>
    Object.values(swiftShader).every((file) => existsSync(join(folder, file)));
  return [...new Set(folders)].filter(complete);
}

function browserSource(browser: string): DriverSource {
  return { driver: 'swiftshader', origin: browser, fetch: (folder) => copySwiftShader(browser, folder) };
}

const aptSource: DriverSource = {
  driver: 'swiftshader',
  origin: "Debian's chromium-common, with apt-get",
  async fetch(folder, run) {
    // Private package lists need no root, and leave the system's alone.
    const work = join(folder, 'apt');
    await mkdir(join(work, 'lists', 'partial'), { recursive: true });
    const options = ['-qq', '-o', `Dir::State::Lists=${join(work, 'lists')}`, '-o', `Dir::Cache=${work}`];
    // One unreachable repository fails the update, though the others may hold the package.
    const update = run('apt-get', [...options, 'update'], work);
    await update.catch(() => undefined);
    await run('apt-get', [...options, 'download', 'chromium-common'], work).catch(async (error: unknown) => {
      await update;
      throw error;
    });
    const archives = (await readdir(work)).filter((name) => name.endsWith('.deb'));
    await run('dpkg', ['-x', ...archives, 'files'], work);
    const files = await copySwiftShader(join(work, 'files/usr/lib/chromium'), folder);
    await rm(work, { recursive: true });
    return files;
  },
};

async function copySwiftShader(from: string, to: string): Promise<typeof swiftShader> {
  for (const file of Object.values(swiftShader)) await copyFile(join(from, file), join(to, file));
  return swiftShader;
}
