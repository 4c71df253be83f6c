import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { primbench } from '../support/cli.js';

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/run/${name}`, import.meta.url));

/** The arguments that run these rows of the fixture `steps.mjs`. */
export const steps = (...values) => ['run', fixture('steps.mjs'), '-a', `step=[${values}]`];

/** Acts out `steps.mjs` on the scripted runtime, as far as its rows throw, are greedy or abort. */
export function actOutSteps(id, worker) {
  if (id.endsWith('throw')) worker.fails('out of luck');
  else if (id.endsWith('greedy')) worker.skips('It needs more memory.');
  else if (id.endsWith('abort')) worker.crash('crash');
  else worker.measured();
}

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export const stepsOf = (rows) => rows.map(({ meta }) => meta.step);

export const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 20 });

/** Starts a run, and waits until its worker is in the endless loop. */
export async function runUntilStuck(args, cwd) {
  const run = primbench(args, { cwd });
  const path = join(cwd, 'worker.pid');
  const workerId = () => (existsSync(path) ? Number(readFileSync(path, 'utf8')) : 0);
  await eventually(workerId).toBeGreaterThan(0);
  return { run, worker: workerId() };
}

export function isRunning(pid) {
  try {
    // In a container, nobody may collect an orphan that has ended.
    return process.platform === 'linux'
      ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}
