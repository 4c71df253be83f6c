import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { text } from '../fixtures/run/hostile.mjs';
import { primbench, scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { fixture, isRunning, readJson, steps, stepsOf } from './support.js';

describe('one run with every kind of fault', () => {
  const failures = {
    '10throw': /^out of luck, at .*steps\.mjs:10:\d+\)$/,
    '11wrong': /The check failed: output at index 3 is 5, expected 0/,
    '12once': /passed at first, but failed after measuring/,
    '13invalid': /WebGPU error: .*usage/is,
    '14wgsl': /:2:\d+ error.*\nfn main\(\) \{ let x = missing; \}/,
    '15destroy': /device was lost/,
    '16lose': /device was lost/,
    '17abort': /ended by SIGABRT/,
    '18exit': /exited with code 7/,
    '19reject': /Uncaught error: nobody waited/,
    '19unawaited': /output is 1, expected 2/,
    '21afterwards': /after it had ended.*output is 3, expected 4/,
  };
  const skips = { '20greedy': /--max-memory is 256 MiB/, '20hostmemory': /allocation failed/ };
  let exitCode, result;
  beforeAll(async () => {
    const rows = steps('09', ...Object.keys(failures), ...Object.keys(skips), '22slow');
    const run = await primbench([...rows, '--json', '--max-memory', '256MiB']);
    [exitCode, result] = [run.exitCode, JSON.parse(run.stdout)];
  });

  it('measures the rows before and after them, and exits 1', () => {
    expect([exitCode, result.context.complete, stepsOf(result.specializations)]).toEqual([1, true, ['09', '22slow']]);
  });

  it.each(Object.entries(failures))('has %s as a failed row with its cause', (step, reason) => {
    expect(result.failed.find(({ meta }) => meta.step === step).reason).toMatch(reason);
  });

  it.each(Object.entries(skips))('has %s as a skipped row', (step, reason) => {
    expect(result.skipped.find(({ meta }) => meta.step === step).reason).toMatch(reason);
  });
});

it('ends a row that hangs, leaves no worker behind, and goes on', async () => {
  const cwd = scratchFolder();
  const { exitCode } = await inProcess([...steps('1loop', '2wait', 3), '--timeout', '3'], { cwd });
  const { failed, specializations } = readJson(cwd, 'results.json');
  expect([exitCode, stepsOf(failed), stepsOf(specializations)]).toEqual([1, ['1loop', '2wait'], ['3']]);
  for (const { reason } of failed) expect(reason).toMatch(/more than 3 s.*--timeout/);
  expect(isRunning(readJson(cwd, 'worker.pid'))).toBe(false);
});

it('keeps hostile names and reasons as text in JSON, CSV and the terminal', async () => {
  const cwd = scratchFolder();
  const { stdout, stderr } = await inProcess(['run', fixture('hostile.mjs'), '--csv-out', 'out.csv'], { cwd });
  expect(readJson(cwd, 'results.json')).toMatchObject({
    skipped: [{ name: `${text}: ${text}`, reason: text }],
    failed: [{ meta: { algo: text }, reason: expect.stringContaining(`${text}, at `) }],
  });
  const csv = readFileSync(join(cwd, 'out.csv'), 'utf8');
  expect(csv).toContain(`"'=1+1,""quoted""`);
  expect(csv).not.toMatch(/(^|,)"?=1/m);
  expect(stdout).toContain(String.raw`=1+1,"quoted"\n\u001b[2Jשלום 日本`);
  expect(stdout + stderr + csv).not.toContain('\u001b');
});
