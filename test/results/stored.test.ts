// Files as each version of a format wrote them. They are never edited: what users stored must keep opening.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRun } from '../../src/results/read.js';
import { primbench } from '../support/cli.js';

test('a result of version 1 opens whole', async () => {
  const path = 'test/fixtures/stored/result-1.json';
  expect((await readRun(path)).result).toMatchObject(JSON.parse(readFileSync(path, 'utf8')));
});

test('a tuned file of version 1 still gives its parameters', async () => {
  const selection = ['--algo', 'fill', '-a', 'type=i8', '-a', 'elements=64', '-a', 'aligned=no'];
  const { stdout } = await primbench(
    ['run', ...selection, '--dry', '--json', '--tuned', 'test/fixtures/stored/tuned-1.json'],
    { cwd: process.cwd() },
  );
  const { specializations } = JSON.parse(stdout);
  expect(specializations.map(({ meta }) => meta.cfg)).toEqual([{ alg: 1, ipt: 1, tpb: 768, unrl: 1, vsp2: 1 }]);
});
