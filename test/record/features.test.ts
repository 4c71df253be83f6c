import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { captureIn, featuresIn, labelled, program, unchecked } from '../support/captures.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';

const cwd = scratchFolder();
const folder = join(cwd, 'all-features.capture');
const replay = async () => JSON.parse((await inProcess(['run', folder, '--quick', '--json'], { cwd })).stdout);

beforeAll(async () => {
  const { exitCode, stderr } = await inProcess(
    ['capture', program('all-features.mjs'), '--skip', '5', '--frames', '2'],
    { cwd },
  );
  expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
});

test('each part of WebGPU leaves a result, and a replay gives them all', async () => {
  const [capture, features] = [captureIn(folder), featuresIn('features.mjs')];
  expect(features.length).toBeGreaterThan(20);
  expect([unchecked(capture, features), capture.omitted]).toEqual([[], []]);
  const { specializations, failed } = await replay();
  expect([failed, specializations.map(({ verified }) => verified)]).toEqual([[], [true]]);
});

test('times, and what is only read, are no results', () => {
  const capture = captureIn(folder);
  const resultsOf = (label) => labelled(capture, label).map(({ result }) => result);
  expect(['times', 'steps', 'cube'].map(resultsOf)).toEqual([[undefined, undefined], [undefined], [undefined]]);
});

test.each(['depth', 'samples'])('without what the skipped frames left in "%s", the replay fails', async (label) => {
  const path = join(folder, 'capture.json');
  const [whole, capture] = [readFileSync(path), captureIn(folder)];
  for (const texture of labelled(capture, label)) delete texture.contents;
  writeFileSync(path, JSON.stringify(capture));
  const { failed } = await replay().finally(() => writeFileSync(path, whole));
  expect(failed.map(({ reason }) => reason)).toEqual([expect.stringContaining('differs')]);
});
