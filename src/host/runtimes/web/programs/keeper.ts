// A process between the command and a browser. When its stdin ends, as it does even if the command is killed, it ends the
// browser and removes the profile. It prints how the browser ended, and passes on what that printed as its stderr.
import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endOf, startTree } from '../../kill.js';
import type { Start } from './program.js';

export interface Charge extends Omit<Start, 'piped'> {
  readonly path: string;
  readonly profile: string;
}

const { path, profile, args, env, files = {}, isConsole } = JSON.parse(process.env.PRIMBENCH_CHARGE ?? '') as Charge;

const stop = (): void => browser.kill();

function end(how: string): never {
  stop();
  // Its processes may write for a moment longer.
  rmSync(profile, { recursive: true, force: true, maxRetries: 20, retryDelay: 20 });
  process.stdout.on('error', () => {}).write(how);
  process.exit();
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
mkdirSync(profile, { mode: 0o700 });
for (const [name, text] of Object.entries(files)) writeFileSync(join(profile, name), text, { mode: 0o600 });
const browser = startTree((detached) =>
  spawn(path, args, {
    env: { ...process.env, ...env, TMPDIR: profile, TEMP: profile, TMP: profile, PRIMBENCH_CHARGE: undefined },
    detached,
    windowsHide: isConsole,
    // The last two lead to the command. Chrome speaks its DevTools protocol over them, and ends if they close.
    stdio: ['ignore', 2, 2, 3, 4],
  }),
);
browser.child.on('error', ({ message }) => end(`could not be run: ${message}`));
browser.child.on('exit', (code, signal) => end(endOf(code, signal)));
process.stdin.on('close', stop).resume();
