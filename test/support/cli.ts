import { execa, type Options } from 'execa';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const executable = fileURLToPath(new URL('../../bin/run.js', import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'primbench-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder that is removed after the file's tests. */
export function scratchFolder(): string {
  return mkdtempSync(join(scratch, 'case-'));
}

/** Runs the built executable, by default in an empty folder. A bad exit code does not reject. */
export function primbench(args: string[], options: Options = {}) {
  return execa(process.execPath, [executable, ...args], {
    cwd: options.cwd ?? scratchFolder(),
    reject: false,
    ...options,
    env: { NO_COLOR: '1', ...options.env },
  });
}
