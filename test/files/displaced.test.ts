import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { formatJson, formatLine } from '../../src/analysis/report/json.js';
import { keeper } from '../../src/host/files/displaced.js';
import { keepEarlier } from '../../src/host/run/keep-earlier.js';
import { markOutdated } from '../../src/host/run/outdated.js';
import { openOutputs } from '../../src/host/run/outputs.js';
import { keepIfReplaced, withEarlier } from '../../src/host/tune/earlier.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { result, row } from '../support/results.js';

afterEach(() => void vi.useRealTimers());

function copiesIn(dataDir, kind = 'results') {
  const folder = join(dataDir, 'replaced', kind);
  return readdirSync(folder)
    .sort()
    .map((name) => readFileSync(join(folder, name), 'utf8'));
}

it('the last 20 copies stay, each once, beside files that the user put there', async () => {
  const [dataDir, notes] = [writeFiles(scratchFolder(), { 'replaced/results/mine.json': 'mine' }), []];
  const keep = keeper(dataDir, 'results', (note) => notes.push(note));
  const texts = Array.from({ length: 22 }, (_, at) => String(at));
  for (const [at, text] of [...texts, '21'].entries()) {
    vi.setSystemTime(1000 * at);
    await keep('results.json', text);
  }
  expect(copiesIn(dataDir)).toEqual([...texts.slice(2), 'mine']);
  expect(readFileSync(/^A copy of the earlier results.json is kept as (.+)$/.exec(notes.at(-1))[1], 'utf8')).toBe('21');
});

it('a copy that cannot be kept stops the command', async () => {
  const keep = keeper(writeFiles(scratchFolder(), { replaced: 'a file' }), 'results', expect.unreachable);
  await expect(keep('results.json', '{}')).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining('PRIMBENCH_DATA_DIR'),
  });
});

it("a killed run's copy has the rows of its journal, and is not outdated", async () => {
  const rows = [row({ n: 1 }), row({ n: 2 })];
  const killed = result([rows[0]], (context) => (context.complete = false));
  const path = join(scratchFolder(), 'results.json');
  writeFileSync(path, formatJson(killed));
  writeFileSync(`${path}.journal`, [{ kind: 'context', ...killed.context }, ...rows].map(formatLine).join(''));
  const [{ resultFile }, keep] = [await openOutputs({ jsonOut: path }), vi.fn()];
  await markOutdated(resultFile, expect.unreachable);
  await keepEarlier(resultFile, keep);
  const { context, specializations } = JSON.parse(keep.mock.calls[0][1]);
  expect([context, specializations.length]).toEqual([killed.context, 2]);
});

it('merge keeps a result that it replaces, unless it has all of its rows', async () => {
  const files = Object.fromEntries([1, 2, 3].map((n) => [`${n}.json`, formatJson(result([row({ n })]))]));
  const [cwd, dataDir] = [writeFiles(scratchFolder(), files), scratchFolder()];
  const merge = () =>
    primbench(['merge', '--out', ...Object.keys(files)], { cwd, env: { PRIMBENCH_DATA_DIR: dataDir } });
  expect([(await merge()).stderr, (await merge()).stderr]).toEqual([
    expect.stringContaining('1.json is kept as'),
    expect.not.stringContaining('kept'),
  ]);
  expect(copiesIn(dataDir)).toEqual([files['1.json']]);
});

it('a search keeps the groups in whose place it has nothing, and a copy of a file that loses any', async () => {
  const file = (adapter, ...groups) => ({ schema_version: 1, adapter, groups });
  const earlier = file('A', ...['a', 'b', 'c'].map((id) => ({ id, params: { n: 1 } })));
  const [found, failed] = [
    { id: 'b', params: { n: 2 }, search: {} },
    { id: 'c', params: {}, verdict: 'failed' },
  ];
  expect(withEarlier(file('A', found, failed), earlier).groups).toEqual(earlier.groups.with(1, found));
  expect(withEarlier(file('B', found), earlier)).toEqual(file('B', found));

  const isKept = async (adapter, id) => {
    const keep = vi.fn();
    await keepIfReplaced(earlier, 'tuned.json', { adapter, ids: [id] }, keep);
    return keep.mock.calls.map(([, text]) => JSON.parse(text));
  };
  expect([await isKept('A', 'd'), await isKept('A', 'b'), await isKept('B', 'd')]).toEqual([[], [earlier], [earlier]]);
});
