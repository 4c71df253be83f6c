import { expect, test } from 'vitest';
import { formatJson, formatNdjson } from '../../src/analysis/report/json.js';
import { timeLimit } from '../../src/host/discovery/time-limit.js';
import { compareFiles } from '../../src/host/files/compare-files.js';
import { makePlan } from '../../src/plan/plan.js';
import { selector } from '../../src/plan/selection.js';
import { parseResult } from '../../src/results/parse.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { pluginCode, writeFiles } from '../support/plugins.js';
import { result, row } from '../support/results.js';

const nested = (levels) => Array.from({ length: levels }).reduce((inner) => ({ a: inner }), 1);
const planOf = (meta, ...rest) => {
  const plugin = { name: 'p', register: (executor) => executor.queue({ meta: () => meta, run() {} }) };
  return makePlan([{ plugin, version: '' }], ...rest);
};
const refusal = (text) => ({ exitCode: 2, message: expect.stringContaining(text) });

test('a meta of 100 levels is planned, written and read', async () => {
  const [{ meta }] = (await planOf({ algo: 'a', shape: nested(99) }, {})).specializations;
  const saved = result([row(meta)]);
  for (const format of [formatJson, formatNdjson]) expect(parseResult(format(saved), '').result).toEqual(saved);
});

test.each([100, 5000])('a meta with %i levels below it is refused', async (levels) => {
  await expect(planOf({ algo: 'a', shape: nested(levels) }, {})).rejects.toMatchObject(
    refusal('In the plugin p: The meta key "shape" nests deeper than the limit of 100 levels'),
  );
});

const ENDLESS = '^(.*)*x$';
const text = 'a'.repeat(60);
const cwd = writeFiles(scratchFolder(), {
  'a.mjs': pluginCode('a', `text: '${text}'`),
  'a.json': result([row({ text })]),
});

test.each([
  ['filters', '--filter'],
  ['excludes', '--exclude'],
])('a pattern among the %s that would never end is named', async (key, flag) => {
  const hasty = (_, work, tooLong) => timeLimit(0.05, work, tooLong);
  const expected = refusal(`${flag} "${ENDLESS}" takes longer than the limit of 2 s`);
  await expect(planOf({ algo: 'a', text }, { [key]: [ENDLESS] }, [], hasty)).rejects.toMatchObject(expected);
  const options = { thresholdPercent: 2, select: selector({ [key]: [ENDLESS] }, hasty) };
  await expect(compareFiles(`${cwd}/a.json`, undefined, 'text=a', options)).rejects.toMatchObject(expected);
});

test('the commands hold their patterns to that limit', async () => {
  const runs = await Promise.all([
    inProcess(['list', 'a.mjs', '--filter', ENDLESS], { cwd }),
    inProcess(['compare', 'a.json', 'a.json', '--exclude', ENDLESS], { cwd }),
  ]);
  for (const run of runs) expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('limit of 2 s') });
});
