// Commands that meet each other's files.
import { closeSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tryLock } from '../../src/host/files/lock.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { scripted } from '../support/command.js';
import { writeFiles } from '../support/plugins.js';
import { result, row } from '../support/results.js';
import { actOutSteps, readJson, runUntilStuck, steps, stepsOf } from './support.js';

const earlier = result([row({ n: 1 })]);

it('a live run keeps its file from every other command, and a killed one from none', async () => {
  const cwd = writeFiles(scratchFolder(), { 'a.json': earlier });
  const { run } = await runUntilStuck([...steps(1, '2loop'), '--csv-out', 'results.csv'], cwd);
  const [second, ...refused] = await Promise.all(
    [
      steps(3),
      [...steps(3), '--json-out', 'results.json'],
      [...steps(1, '2loop'), '--resume'],
      ['merge', 'a.json', '--out', 'results.json'],
      ['report', 'a.json', '--out', 'results.csv'],
    ].map((args) => scripted(args, { cwd })),
  ).finally(() => run.kill('SIGKILL'));
  await run;
  for (const each of refused)
    expect(each).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/is writing results\.(json|csv)/) });
  expect(second).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/Warning: .*writes results-2.json[^]*Saved to results-2.json/),
  });
  const [first, other] = ['results.json', 'results-2.json'].map((name) => readJson(cwd, name));
  expect([stepsOf(first.specializations), stepsOf(other.specializations)]).toEqual([['1'], ['3']]);
  expect([first.context.outdated_since, other.context.settings.json_out]).toEqual([undefined, 'results-2.json']);

  expect((await scripted(['merge', 'a.json', '--out', 'results.json'], { cwd })).exitCode).toBe(0);
  expect((await scripted(['report', 'a.json', '--out', 'results.csv'], { cwd })).exitCode).toBe(0);
  expect(readdirSync(cwd).filter((name) => name.includes('lock'))).toEqual([]);
});

it('tune leaves a file that is being written alone, and does not resume under another version', async () => {
  const source = (version) => `export default {
    name: 'p', version: '${version}',
    register: (executor) => executor.queue({
      meta: () => ({ algo: 'p' }),
      tuning: { ranges: { a: [1] } },
      run() {},
    }),
  };`;
  const cwd = writeFiles(scratchFolder(), { 'one.mjs': source('1.0.0'), 'two.mjs': source('2.0.0') });
  const lock = await tryLock(join(cwd, 'tuned.json'));
  const [renamed, refused] = await Promise.all(
    [[], ['--out', 'tuned.json']].map((flags) => scripted(['tune', 'one.mjs', ...flags], { cwd })),
  ).finally(lock.release);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is writing tuned.json') });
  expect(renamed).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('Saved to tuned-2.json') });

  const resume = () => scripted(['tune', 'two.mjs', '--resume', '--out', 'tuned-2.json'], { cwd });
  expect(await resume()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('plugin_version was "1.0.0" and is now "2.0.0"'),
  });
  const unversioned = readJson(cwd, 'tuned-2.json');
  delete unversioned.groups[0].search.settings.plugin_version;
  delete unversioned.groups[0].search.settings.plugin_fingerprint;
  writeFileSync(join(cwd, 'tuned-2.json'), JSON.stringify(unversioned));
  expect((await resume()).exitCode).toBe(0);
});

it('a run whose plugin does not load marks the earlier result, and keeps its rows', async () => {
  const cwd = writeFiles(scratchFolder(), { 'results.json': earlier, 'broken.mjs': 'export default {' });
  const { exitCode, stderr } = await scripted(['run', 'broken.mjs'], { cwd });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('results.json still holds an earlier run')]);
  expect(readJson(cwd, 'results.json')).toEqual({
    ...earlier,
    context: { ...earlier.context, outdated_since: expect.any(String) },
  });
});

it('a failure is printed once wherever the output meets, and on stderr too when the table goes to a file', async () => {
  const cwd = writeFiles(scratchFolder(), { 'results.json': earlier });
  const [log, table] = ['log', 'table'].map((name) => openSync(join(cwd, name), 'w'));
  const dropped = [...steps('1throw'), '--json-out', '/dev/null'];
  const [piped, , apart] = await Promise.all([
    scripted(steps('1throw'), { cwd, script: actOutSteps }),
    primbench(dropped, { stdio: ['ignore', log, log] }),
    primbench(dropped, { stdio: ['ignore', table, 'pipe'] }),
  ]);
  [log, table].forEach((descriptor) => closeSync(descriptor));
  const texts = [
    piped.stdout + piped.stderr,
    apart.stderr,
    ...['log', 'table'].map((name) => readFileSync(join(cwd, name), 'utf8')),
  ];
  expect(texts.map((text) => text.match(/out of luck/g)?.length)).toEqual([1, 1, 1, 1]);
  expect(readJson(cwd, 'results.json')).toMatchObject({
    context: { outdated_since: expect.any(String) },
    specializations: earlier.specializations,
  });
});
