import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { noAdapter } from '../../../../base/errors.js';
import type { Toggles } from '../../node/dawn.js';
import { environments } from '../../node/find-adapter.js';
import type { Environment } from '../../node/launch.js';

/**
 * How to start a program on a site, with a throw-away profile. Whoever has the site's link can read the plugins and
 * report figures, and all users can see a command line. So the link goes into `files` or `piped`, never into `args`.
 */
export interface Start {
  readonly args: readonly string[];
  readonly env?: Environment;
  /** Written into the profile first. */
  readonly files?: Readonly<Record<string, string>>;
  /** Written to its file descriptor 3. */
  readonly piped?: string;
  /** Whether Windows would open a console for it. */
  readonly isConsole?: boolean;
}

/** What is added to a start to choose its driver. */
export type Driver = Partial<Pick<Start, 'args' | 'env'>>;

/** A browser, or Deno. */
export interface Program {
  readonly title: string;
  /** Its names on the PATH, and then the paths where its installer puts it. */
  readonly places: readonly string[];
  readonly howToGet: string;
  /** The ways to start it: for the hardware, and then for a software driver. `dataDir` may hold one. */
  drivers(dataDir: string): Driver[];
  start(url: string, profile: string, toggles: Toggles): Start;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function candidatesOf(place: string): string[] {
  // Windows takes every file for executable, and npm puts a shell script of that name on its PATH.
  const file = process.platform === 'win32' && !/\.exe$/i.test(place) ? `${place}.exe` : place;
  if (/[\\/]/.test(file)) return [resolve(file)];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file));
}

/** The program's file. `given` is `--runtime-path`. */
export function locate({ title, places, howToGet }: Program, given: string | undefined): string {
  const found = (given === undefined ? places : [given]).flatMap(candidatesOf).find(isExecutable);
  if (found) return found;
  if (given !== undefined)
    throw noAdapter(`--runtime-path ${given} is not a program. Name the executable file of ${title}.`);
  throw noAdapter(
    `${title} was not found. ${howToGet}`,
    'If it is installed somewhere else, name it with --runtime-path.',
  );
}

/** For a program that takes Vulkan's drivers as Dawn does. */
export const systemDrivers = (dataDir: string): Driver[] => environments(dataDir).map((env) => ({ env }));
