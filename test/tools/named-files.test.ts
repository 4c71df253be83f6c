import { expect, it } from 'vitest';
import { abJson, callsPlugin, changes, repository } from '../support/ab.js';
import { scratchFolder } from '../support/cli.js';
import { fetchingFiles, HALVED } from '../support/named-files.js';
import { writeFiles } from '../support/plugins.js';
import { start } from './runs.js';

it.each(['firefox', 'deno'])('in %s, each side of ab fetches its own version of a file', async (runtime) => {
  const cwd = writeFiles(await repository(fetchingFiles(2)), fetchingFiles(1));
  const compared = await abJson(['index.ts', '--runtime', runtime, '--adapter', 'software'], { cwd });
  expect(changes(compared).sort()).toEqual(HALVED);
});

it('in chrome, ab --watch follows the files that a plugin names', async () => {
  const cwd = writeFiles(await repository(fetchingFiles(2)), fetchingFiles(1));
  const run = start(['ab', 'index.ts', '--watch', '--json', '--runtime', 'chrome', '--adapter', 'software'], { cwd });
  await run.says(/Watching/);
  writeFiles(cwd, { 'data/é.txt': '4' });
  await run.says(/Watching[^]*Watching/);
  run.command.kill('SIGINT');
  const [first, second] = (await run.command).stdout.split(/\n(?={)/).map((text) => changes(JSON.parse(text)).sort());
  expect([first, second]).toEqual([HALVED, HALVED.with(1, 'calls/row: computed slower 100')]);
});

it('fails the row whose file is missing or is not named, and says which', async () => {
  const rows = `missing: () => fetch(new URL('./absent.bin', import.meta.url)),
    unnamed: () => Promise.all(['cost.ts'].map((name) => fetch(new URL(name, import.meta.url)))),`;
  const cwd = writeFiles(scratchFolder(), { 'index.ts': callsPlugin(rows), 'cost.ts': 'export const COST = 0;' });
  const run = start(['run', 'index.ts', '--quick', '--runtime', 'chrome', '--adapter', 'software'], { cwd });
  await run.command;
  expect(run.result().failed.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/^There is no file absent\.bin\./),
    expect.stringMatching(/^cost\.ts is not served, because no module names it/),
  ]);
});
