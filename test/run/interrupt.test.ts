import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { resultProblem } from '../../src/results/validate.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';
import { eventually, isRunning, readJson, runUntilStuck, steps, stepsOf } from './support.js';

const args = steps(1, 2, 3, '4loop', 5);

describe.runIf(process.platform !== 'win32')('a run that is stuck in a row', () => {
  it.each([
    ['Ctrl-C', 'SIGINT', false],
    ['SIGTERM to each of its processes, the worker first', 'SIGTERM', true],
  ])('keeps its finished rows, and fails none, after %s', async (_, signal, alsoWorker) => {
    const cwd = scratchFolder();
    const { run, worker } = await runUntilStuck(args, cwd);
    expect(readJson(cwd, 'results.json').context.complete).toBe(false);
    if (alsoWorker) process.kill(worker, signal);
    run.kill(signal);

    // A run that took two seconds to wind up would be ended by the signal, and have no exit code.
    const { exitCode, stderr } = await run;
    expect(exitCode).toBe(130);
    expect(stderr).toMatch(/3 of 5 rows.*--resume/);
    const { context, specializations, failed } = readJson(cwd, 'results.json');
    expect([context.complete, stepsOf(specializations), failed]).toEqual([false, ['1', '2', '3'], []]);
    expect(readdirSync(cwd)).toEqual(['results.json', 'worker.pid']);
    expect(isRunning(worker)).toBe(false);
  });

  it('leaves no worker after SIGKILL, and is resumed with every finished row', async () => {
    const cwd = scratchFolder();
    const { run, worker } = await runUntilStuck(args, cwd);
    run.kill('SIGKILL');
    await run;
    await eventually(() => isRunning(worker)).toBe(false);
    expect(resultProblem(readJson(cwd, 'results.json'))).toBeUndefined();

    const journal = join(cwd, 'results.json.journal');
    const finished = readFileSync(journal, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line).samples_ns);
    expect(finished).toHaveLength(3);
    appendFileSync(journal, '{"kind":"row","index":3,"na');
    expect((await inProcess([...args, '--resume'], { cwd })).exitCode).toBe(0);

    const { context, specializations } = readJson(cwd, 'results.json');
    expect([context.complete, stepsOf(specializations)]).toEqual([true, ['1', '2', '3', '4loop', '5']]);
    expect(specializations.slice(0, 3).map((row) => row.samples_ns)).toEqual(finished);
    expect(readdirSync(cwd)).toEqual(['results.json', 'worker.pid']);
  });
});

it('resumes only what matches, names the difference, and leaves the file alone', async () => {
  const cwd = scratchFolder();
  const path = join(cwd, 'results.json');
  expect((await scripted([...steps(1, 2), '--resume'], { cwd })).stderr).toContain('starts afresh');
  const first = readJson(path);
  const refusal = async (...command) => {
    const before = readFileSync(path, 'utf8');
    const { exitCode, stderr } = await scripted([...command, '--resume'], { cwd });
    expect([exitCode, readFileSync(path, 'utf8')]).toEqual([2, before]);
    return stderr;
  };
  expect(await refusal(...steps(1, 2), '--hot', '--set', 'flavour=mint')).toMatch(
    /hot is false in the file but true.*flavour/,
  );
  expect(await refusal(...steps(1))).toContain('would drop 1 row');

  const foreign = structuredClone(first);
  foreign.context.general.gpu.name = 'Other GPU';
  writeFileSync(path, JSON.stringify(foreign));
  expect(await refusal(...steps(1, 2))).toContain('adapter is "Other GPU" in the file');

  writeFileSync(path, `\ufeff${JSON.stringify(first, null, 1).replaceAll('\n', '\r\n')}`);
  await scripted([...steps(0, 1, 2), '--resume'], { cwd });
  expect(readJson(path).specializations.slice(1)).toEqual(
    first.specializations.map((row) => ({ ...row, index: row.index + 1 })),
  );
});

it('resumes with the throttled rows, or measures them again under --retry-throttled', async () => {
  const cwd = scratchFolder();
  const path = join(cwd, 'results.json');
  await scripted(steps(1, 2), { cwd });
  const first = readJson(path);
  first.specializations[1].throttled = ['power'];
  writeFileSync(path, JSON.stringify(first));
  await scripted([...steps(1, 2), '--resume'], { cwd });
  expect(readJson(path).specializations).toEqual(first.specializations);

  await scripted([...steps(1, 2), '--resume', '--retry-throttled', '5'], { cwd });
  const [kept, again] = readJson(path).specializations;
  expect(kept).toEqual(first.specializations[0]);
  expect([again.meta.step, again.throttled]).toEqual(['2', undefined]);
});
