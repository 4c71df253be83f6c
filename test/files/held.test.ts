import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { openDestination } from '../../src/host/files/destination.js';
import { FILE_KINDS } from '../../src/host/files/kinds.js';
import { openOutputs } from '../../src/host/run/outputs.js';
import { ResultWriter } from '../../src/host/run/result-writer.js';
import { readEarlier } from '../../src/host/run/resume.js';
import { steps } from '../run/support.js';
import { scratchFolder } from '../support/cli.js';
import { scripted } from '../support/command.js';

// Windows' refusals, by path: a reader bars a rename, and a spreadsheet a write too. test/systems has the real ones.
const { holders, refusal } = vi.hoisted(() => ({
  holders: new Map(),
  refusal: (code, syscall) => Promise.reject(Object.assign(new Error(code), { code, syscall })),
}));
vi.mock('write-file-atomic', async (original) => {
  const { default: write } = await original();
  return { default: (path, ...rest) => (holders.has(path) ? refusal('EPERM', 'rename') : write(path, ...rest)) };
});
vi.mock('node:fs/promises', async (original) => {
  const fs = await original();
  const open = (path, ...rest) => (holders.get(path) === 'spreadsheet' ? refusal('EBUSY') : fs.open(path, ...rest));
  return { ...fs, open };
});
vi.mock('../../src/base/sleep.js', () => ({ sleep: async (ms) => void vi.advanceTimersByTime(ms) }));

const { context, specializations } = JSON.parse((await scripted([...steps(1), '--json'])).stdout);
const row = (id) => ({ kind: 'row', ...specializations[0], id });
const ANY_TEXT = { ...FILE_KINDS.text, matches: () => true };

let folder;
beforeEach(() => {
  folder = scratchFolder();
  const now = performance.now();
  vi.useFakeTimers({ toFake: ['performance'] }).advanceTimersByTime(now);
  return () => vi.useRealTimers();
});

it('overwrites a longer file that a reader keeps open', async () => {
  const path = join(folder, 'table.txt');
  writeFileSync(path, 'a long earlier text');
  holders.set(path, 'reader');
  await (await openDestination(path, '--out', ANY_TEXT)).write('größer');
  expect(readFileSync(path, 'utf8')).toBe('größer');
  expect(readdirSync(folder)).toEqual(['table.txt']);
});

it('measures on while a spreadsheet has the CSV file, and then saves it under a free name', async () => {
  const [jsonOut, csvOut] = [join(folder, 'results.json'), join(folder, 'rows.csv')];
  writeFileSync(join(folder, 'rows-2.csv'), 'mine');
  holders.set(csvOut, 'spreadsheet');
  const writer = new ResultWriter(await openOutputs({ jsonOut, csvOut }), context, [], 0);
  for (const id of ['a', 'b']) await writer.add(row(id));
  const spare = join(folder, 'rows-3.csv');
  await expect(writer.finish(true)).rejects.toThrow(`another program has it open. It is saved as ${spare} instead.`);
  expect(readFileSync(spare, 'utf8').trim().split('\n')).toHaveLength(3);
  expect(readFileSync(join(folder, 'rows-2.csv'), 'utf8')).toBe('mine');
  expect(JSON.parse(readFileSync(jsonOut, 'utf8')).context.complete).toBe(true);
});

it('starts the journal only beside its own result, and then with every row', async () => {
  const jsonOut = join(folder, 'results.json');
  const outputs = await openOutputs({ jsonOut });
  const writer = new ResultWriter(outputs, { ...context, complete: false }, [], 0);
  holders.set(jsonOut, 'spreadsheet');
  await writer.add(row('a'));
  expect(existsSync(`${jsonOut}.journal`)).toBe(false);
  holders.delete(jsonOut);
  for (const id of ['b', 'c']) await writer.add(row(id));
  const earlier = await readEarlier(outputs.resultFile, expect.unreachable);
  expect(earlier.specializations.map(({ id }) => id)).toEqual(['a', 'b', 'c']);
  await writer.finish(true);
});
