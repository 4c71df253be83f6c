import { expect, it } from 'vitest';
import { abJson, changes, repository } from '../support/ab.js';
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
