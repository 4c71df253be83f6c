import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { resultProblem } from '../../src/results/validate.js';
import { primbench, scratchFolder } from '../support/cli.js';

export const fixture = (name) => resolve('test/fixtures/runtimes', name);
export const steps = (...names) => [fixture('steps.bench.ts'), '-a', `step=[${names}]`];

/** Starts a command that has a home and a folder for temporary files of its own, which mark all that it starts. */
export function start(args, { cwd = scratchFolder(), env = {} } = {}) {
  const temporary = scratchFolder();
  const command = primbench(args, { cwd, env: { ...env, TMPDIR: temporary } });
  onTestFinished(() => void command.kill('SIGKILL'));
  let said = '';
  command.stderr.on('data', (chunk) => (said += chunk));
  return {
    command,
    cwd,
    /** Waits until stderr matches. */
    async says(pattern) {
      await expect.poll(() => said, { timeout: 120_000 }).toMatch(pattern);
      return said.match(pattern);
    },
    result() {
      const result = JSON.parse(readFileSync(join(cwd, 'results.json'), 'utf8'));
      expect(resultProblem(result)).toBeUndefined();
      return result;
    },
    processes: () => processesWith(temporary).filter(({ pid }) => pid !== command.pid),
    files: () => readdirSync(temporary),
  };
}

function processesWith(marker) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [line, environment] = ['cmdline', 'environ'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
      return /^\d+$/.test(pid) && (line + environment).includes(marker) ? [{ pid: Number(pid), line }] : [];
    } catch {
      return []; // It has ended, or is no process.
    }
  });
}

/** Each row's step, with its reason or else whether it was verified. */
export function endings({ specializations, failed, skipped }) {
  return Object.fromEntries(
    [...specializations, ...failed, ...skipped].map((row) => [row.meta.step ?? row.id, row.reason ?? row.verified]),
  );
}
