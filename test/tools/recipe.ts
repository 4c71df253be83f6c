import { execa } from 'execa';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { executable, scratchFolder } from '../support/cli.js';

/** The first block of code under a heading of a guide. */
export const recipe = (heading: string, guide = 'many-machines') =>
  readFileSync(`docs/guides/${guide}.md`, 'utf8')
    .split(`# ${heading}\n`)[1]!
    .split(/```(?:sh|yaml)?\n/)[1]!;

/** An empty folder, and a shell in it that has primbench on its PATH. */
export function workplace() {
  const cwd = scratchFolder();
  symlinkSync(executable, join(cwd, 'primbench'));
  const shell = (script: string, env = {}) =>
    execa('bash', ['-euo', 'pipefail', '-c', script], { cwd, env: { PATH: `${cwd}:${process.env.PATH}`, ...env } });
  return { cwd, shell };
}
