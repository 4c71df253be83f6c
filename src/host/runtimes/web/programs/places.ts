// Where browsers are installed, and where they can keep a profile.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

/** Chrome makes a socket up to 46 bytes below its temporary folder, and on Linux a socket's path may have 107. */
const LONGEST_PROFILE = 61;
const LARGEST_SCRIPT = 2 ** 16;

/** For all users, and for this one. */
export const onMac = (app: string, program = app): string[] =>
  ['/', homedir()].map((folder) => join(folder, 'Applications', `${app}.app`, 'Contents', 'MacOS', program));

/** For all users, and for this one. */
export const onWindows = (...path: string[]): string[] =>
  ['ProgramW6432', 'ProgramFiles', 'ProgramFiles(x86)', 'LOCALAPPDATA'].flatMap((name) => {
    const folder = process.env[name];
    return folder ? join(folder, ...path) : [];
  });

/** Ubuntu's `firefox` and `chromium-browser` are scripts that start a snap. */
function snapOf(program: string): string | undefined {
  const nameIn = (text: string): string | undefined => /\/snap\/bin\/([a-z\d-]+)/.exec(text)?.[1];
  return nameIn(program) ?? nameIn(statSync(program).size < LARGEST_SCRIPT ? readFileSync(program, 'latin1') : '');
}

/** The path for a new profile of this program, which is its temporary folder too. */
export function newProfile(program: string): string {
  const name = `primbench-${randomBytes(6).toString('hex')}`;
  const usual = join(tmpdir(), name);
  if (process.platform !== 'linux') return usual;
  const snap = snapOf(program);
  if (!snap) return Buffer.byteLength(usual) > LONGEST_PROFILE ? join('/tmp', name) : usual;
  // A snap has a /tmp of its own, where it would not find our files and we could not remove its.
  const shared = join(homedir(), 'snap', snap, 'common');
  mkdirSync(shared, { recursive: true, mode: 0o700 });
  return join(shared, name);
}
