import { execa } from 'execa';
import { lstatSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { range } from '../../src/index.js';
import { resultProblem } from '../../src/results/validate.js';
import { executable, primbench, scratchFolder } from '../support/cli.js';
import { inProcess, scripted } from '../support/command.js';
import { result, row } from '../support/results.js';
import { actOutSteps, fixture, readJson, steps, stepsOf } from './support.js';

/** Runs a shell line in which "$@" is primbench with these arguments. */
const inShell = (line, args, cwd = scratchFolder()) =>
  execa('bash', ['-o', 'pipefail', '-c', line, 'bash', process.execPath, executable, ...args], { cwd, reject: false });

describe.runIf(process.platform === 'linux')('outputs', () => {
  it('may be in folders that do not exist yet, and behind a symbolic link', async () => {
    const cwd = scratchFolder();
    symlinkSync('store/today.json', join(cwd, 'latest.json'));
    await scripted([...steps(1), '--json-out', 'latest.json', '--csv-out', 'a/b/rows.csv'], { cwd });
    expect(lstatSync(join(cwd, 'latest.json')).isSymbolicLink()).toBe(true);
    expect(stepsOf(readJson(cwd, 'store/today.json').specializations)).toEqual(['1']);
    expect(readFileSync(join(cwd, 'a/b/rows.csv'), 'utf8')).toMatch(/^index,name,.*\n0,"step: 1",/);
  });

  it.each(['--json-out', '--csv-out'])('may not be the plugin itself, under %s', async (flag) => {
    const [cwd, source] = [scratchFolder(), readFileSync(fixture('steps.mjs'), 'utf8')];
    writeFileSync(join(cwd, 'mine.mjs'), source);
    const { exitCode, stderr } = await scripted(['run', 'mine.mjs', '-a', 'step=1', flag, './mine.mjs'], { cwd });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('would replace a file')]);
    expect(readFileSync(join(cwd, 'mine.mjs'), 'utf8')).toBe(source);
  });

  it('may be a named pipe, which gets one document, and /dev/null', async () => {
    const cwd = scratchFolder();
    await execa('mkfifo', ['pipe'], { cwd });
    const run = scripted([...steps(1, 2), '--json-out', 'pipe', '--csv-out', '/dev/null'], { cwd });
    expect(JSON.parse(await readFile(join(cwd, 'pipe'), 'utf8')).context.complete).toBe(true);
    expect([(await run).exitCode, readdirSync(cwd)]).toEqual([0, ['pipe']]);
    expect(lstatSync('/dev/null').isCharacterDevice()).toBe(true);
  });

  it('may be stdout, as -', async () => {
    const { stdout } = await scripted([...steps(1), '--json-out', '-', '--spaces-per-indent', '0']);
    expect(stdout).not.toContain('\n');
    expect(resultProblem(JSON.parse(stdout))).toBeUndefined();
  });

  it('of an earlier run survive one that measures nothing', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'results.json'), JSON.stringify(result([row({ n: 1 })])));
    const { exitCode, stderr } = await scripted(steps('1throw'), { cwd, script: actOutSteps });
    expect([exitCode, readJson(cwd, 'results.json').specializations]).toMatchObject([1, [{ id: 'scan/n: 1' }]]);
    expect(stderr).toContain('results.json still holds an earlier run');
  });

  it('stop the run quietly when their reader leaves', async () => {
    const { exitCode, stdout, stderr } = await inShell('"$@" | head -1', [
      ...steps(...range(10, 40), '41abort'),
      '--ndjson',
    ]);
    expect([exitCode, JSON.parse(stdout).kind]).toEqual([0, 'context']);
    expect(stderr).not.toMatch(/EPIPE|Error|41abort/);
  });

  it('say so when the disk is full', async () => {
    const { exitCode, stderr } = await scripted([...steps(1), '--json-out', '/dev/full']);
    expect(exitCode).toBe(1);
    expect(stderr).toContain('Cannot write /dev/full: the disk is full.');
  });

  it('keep the last good file, and every row for --resume, when a write is cut short', async () => {
    const cwd = scratchFolder();
    const args = steps('10cramp', ...range(11, 25));
    const { exitCode, stderr } = await primbench(args, { cwd });
    expect(stderr).toMatch(/Cannot write results.json: .*--resume/);
    expect([exitCode, readdirSync(cwd)]).toEqual([1, ['results.json', 'results.json.journal']]);
    expect(resultProblem(readJson(cwd, 'results.json'))).toBeUndefined();
    await inProcess([...args, '--resume'], { cwd });
    expect(readJson(cwd, 'results.json').specializations).toHaveLength(16);
  });

  it('are not resumed beyond 500 MiB', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'results.json'), '');
    truncateSync(join(cwd, 'results.json'), 501 * 2 ** 20);
    const { exitCode, stderr } = await scripted([...steps(1), '--resume'], { cwd });
    expect([exitCode, stderr.includes('500 MiB')]).toEqual([2, true]);
  });
});
