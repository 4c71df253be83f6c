// What a result file and its journal hold after kills, late failures and runs that measure nothing.
import { Chalk } from 'chalk';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { compare } from '../../src/analysis/compare/index.js';
import { caveatsOf } from '../../src/analysis/report/describe.js';
import { formatJson, formatLine, formatNdjson } from '../../src/analysis/report/json.js';
import { PrimbenchError } from '../../src/base/errors.js';
import { readRun } from '../../src/host/files/read.js';
import { markOutdated } from '../../src/host/run/outdated.js';
import { openOutputs } from '../../src/host/run/outputs.js';
import { ResultWriter } from '../../src/host/run/result-writer.js';
import { keptRows, readEarlier } from '../../src/host/run/resume.js';
import { runPlan } from '../../src/host/run/run.js';
import { LiveTable } from '../../src/host/terminal/live-table.js';
import { makePlan } from '../../src/plan/plan.js';
import { parseResult } from '../../src/results/parse.js';
import { scratchFolder } from '../support/cli.js';
import { amdFile, context, failed, result, row, run } from '../support/results.js';
import { scriptedRuntime } from '../support/scripted-runtime.js';

const printed = vi.hoisted(() => []);
vi.mock('../../src/host/files/destination.js', async (original) => ({
  ...(await original()),
  writeStdout: async (text) => void printed.push(text),
}));
afterEach(() => {
  printed.length = 0;
  vi.restoreAllMocks();
});

const chalk = new Chalk({ level: 0 });
const colours = { stdout: chalk, stderr: chalk };
const valuesOf = (rows) => rows.map(({ meta }) => meta.n);

/** A run that has had these outcomes. Unless it is finished, it is as a kill leaves it. */
async function writing(outcomes, kept = []) {
  // With the clock held, only the first row is due to reach the file.
  vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  const folder = scratchFolder();
  const path = join(folder, 'r.json');
  const outputs = await openOutputs({ jsonOut: path, csvOut: join(folder, 'r.csv'), ndjson: true }, []);
  const writer = new ResultWriter(outputs, { ...context(), complete: false }, kept, 0);
  await writer.start();
  for (const outcome of outcomes) await writer.add(outcome);
  const notes = [];
  const earlier = () => readEarlier(outputs.resultFile, (note) => notes.push(note));
  const saved = async () => (await readRun(path)).result;
  return { folder, path, file: outputs.resultFile, writer, earlier, saved, notes };
}

describe("a killed run's journal", () => {
  const three = [1, 2, 3].map((n) => row({ n }));

  it('adds to its own file, even after a run that measured nothing', async () => {
    const { file, earlier, saved, notes } = await writing(three);
    expect(valuesOf((await saved()).specializations)).toEqual([1]);
    expect(valuesOf((await earlier()).specializations)).toEqual([1, 2, 3]);
    await markOutdated(file, expect.unreachable);
    expect([valuesOf((await earlier()).specializations), notes]).toEqual([
      [1, 2, 3],
      [expect.stringContaining('r.json is outdated')],
    ]);
  });

  it.each([
    ['a complete file', result([row({ n: 1 })])],
    [
      'an unfinished file of another date',
      result([three[0]], (c) => ((c.complete = false), (c.general.date = '2026-02-02T00:00:00Z'))),
    ],
    [
      'an unfinished file of the same second',
      { ...result([row({ n: 1 }, 77)]), context: { ...context(), complete: false } },
    ],
  ])('gives way to %s', async (_, newer) => {
    const { path, earlier, notes } = await writing(three);
    writeFileSync(path, formatJson(newer));
    expect(await earlier()).toEqual(newer);
    expect(notes).toEqual([expect.stringMatching(/^Ignoring .*r\.json\.journal: .* replaced/)]);
  });

  it('is not resumed once its file is deleted', async () => {
    const { path, earlier, notes } = await writing(three);
    rmSync(path);
    expect([await earlier(), notes]).toEqual([undefined, [expect.stringContaining('has been deleted')]]);
  });
});

describe('--resume', () => {
  const earlier = result([row({ p: 0.49999999 })], (c) => (c.settings.verify = true));
  const resume = (edit, planned = {}) => {
    const now = structuredClone(earlier.context);
    edit(now);
    return keptRows(earlier, 'r.json', now, [{ ...earlier.specializations[0], ...planned }]);
  };

  it('keeps rows when a plugin joins', () => {
    expect(resume((c) => c.plugins.push({ ...c.plugins[0], name: 'new', version: '3.0.0' }))).toHaveLength(1);
  });

  it.each([
    [
      (c) => (c.plugins[0].version = '2.0.0'),
      {},
      'version of the plugin test is "1.0.0" in the file but "2.0.0" in this run',
    ],
    [(c) => (c.plugins[0].name = 'fork'), { plugin: 'fork' }, 'is of the plugin test, and now of fork'],
    [() => {}, { meta: { algo: 'scan', p: 0.5 } }, 'it has "p: 0.49999999" where this run has "p: 0.5"'],
  ])('refuses to give a row another label (%#)', (edit, planned, message) => {
    expect(() => resume(edit, planned)).toThrow(
      expect.objectContaining({ exitCode: 2, message: expect.stringContaining(message) }),
    );
  });
});

describe('a row that fails after it was reported', () => {
  const tally = ({ specializations, failed }) => [valuesOf(specializations), valuesOf(failed)];

  it('is replaced at once in the file, the journal and NDJSON, and measured again by --resume', async () => {
    const { path, writer, earlier, saved } = await writing([
      row({ n: 1 }),
      row({ n: 2 }),
      failed({ n: 1 }),
      row({ n: 3 }),
    ]);
    expect(tally(await saved())).toEqual([[2], [1]]);
    const kinds = (text) =>
      text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).kind);
    expect(kinds(readFileSync(`${path}.journal`, 'utf8'))).toEqual(['context', 'row', 'row', 'failed', 'row']);
    const journalled = await earlier();
    expect(tally(journalled)).toEqual([[2, 3], [1]]);
    const now = { ...journalled.context, settings: { ...journalled.context.settings, verify: true } };
    expect(
      valuesOf(
        keptRows(
          journalled,
          '',
          now,
          [1, 2, 3].map((n) => row({ n })),
        ),
      ),
    ).toEqual([2, 3]);

    const whole = await writer.finish(true);
    expect(tally(whole)).toEqual([[2, 3], [1]]);
    expect(kinds(printed.join(''))).toEqual(['context', 'row', 'row', 'failed', 'row', 'summary']);
    expect([await saved(), parseResult(printed.join(''), '').result]).toEqual([whole, whole]);
  });

  it.each([
    ['measured', [row({ n: 1 }), failed({ n: 1 })], []],
    ['kept', [failed({ n: 1 })], [row({ n: 1 })]],
  ])('leaves no time in any file when it was the only one %s', async (_, outcomes, kept) => {
    const { folder, writer, saved } = await writing(outcomes, kept);
    await writer.finish(true);
    expect([tally(await saved()), (await saved()).context.complete]).toEqual([[[], [1]], true]);
    expect(readFileSync(join(folder, 'r.csv'), 'utf8')).not.toContain('measured');
    expect(readdirSync(folder)).toEqual(['r.csv', 'r.json']);
  });

  it('is replaced although the run stops before its next row has ended', async () => {
    const register = (executor) => [1, 2].forEach((n) => executor.queue({ meta: () => ({ algo: 'a', n }), run() {} }));
    const plan = { ...(await makePlan([{ plugin: { name: 'p', register }, version: '' }], {})), sources: [] };
    const scripted = scriptedRuntime((id, worker) => (id === 'a/n: 1' ? worker.measured() : worker.fault('a/n: 1')));
    const restart = () => Promise.reject(new PrimbenchError('The adapter is gone.', 3));
    const { machine, connection } = await scripted.runtime.start();
    const runtime = { start: async () => ({ machine, connection, restart }) };
    vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    const path = join(scratchFolder(), 'r.json');
    const outputs = await openOutputs({ jsonOut: path }, []);
    await expect(runPlan({ plan, given: {}, command: {}, outputs, runtime, colours })).rejects.toThrow('is gone');
    expect(tally(JSON.parse(readFileSync(path, 'utf8')))).toEqual([[], [1]]);
  });

  it('is the only way for an id to come twice in NDJSON', () => {
    const read = (...lines) => parseResult([{ kind: 'context', ...context() }, ...lines].map(formatLine).join(''), 'x');
    expect(read(row({ n: 1 }), failed({ n: 1 }, 'a'), failed({ n: 1 }, 'b')).result.failed).toMatchObject([
      { reason: 'b' },
    ]);
    expect(() => read(row({ n: 1 }), row({ n: 1 }))).toThrow('has the same id');
    expect(() => read(failed({ n: 1 }), row({ n: 1 }))).toThrow('has the same id');
  });

  it('is shown as a replacement, and counted once', async () => {
    const shown = [];
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => shown.push(text));
    vi.spyOn(await import('../../src/host/terminal/colours.js'), 'canRedraw').mockReturnValue(true);
    const table = new LiveTable({ onStdout: false, skipHeader: true, colours });
    await table.start(context(['a', 'b', 'c']), 0);
    for (const outcome of [row({ n: 1 }), failed({ n: 2 }, 'early'), failed({ n: 1 }, 'late')])
      await table.add(outcome);
    await expect.poll(() => shown.join(''), { timeout: 60_000 }).toMatch(/ \d\/3/);
    table.close();
    expect(
      shown
        .join('')
        .match(/ \d\/3|early|late|replaces/g)
        .slice(0, 4),
    ).toEqual(['early', 'late', 'replaces', ' 2/3']);
  });
});

describe('an earlier result that a run was meant to replace', () => {
  const earlier = result([row({ n: 1 })]);
  async function marked(text) {
    const { path, file } = await writing([]);
    writeFileSync(path, text);
    await markOutdated(file, expect.unreachable);
    return path;
  }

  it.each([
    ['json', formatJson],
    ['ndjson', formatNdjson],
  ])('keeps its rows in %s, and is called outdated by reports and by compare', async (layout, format) => {
    const read = await readRun(await marked(format(earlier)));
    const { outdated_since, ...rest } = read.result.context;
    expect([read.layout, { ...read.result, context: rest }]).toEqual([layout, earlier]);
    expect(caveatsOf(read.result)).toEqual([
      expect.stringContaining(`outdated: a later run to its path, at ${outdated_since}`),
    ]);

    const sides = [read, run('other', [row({ n: 1 }, 100_001)])].map((each) => ({ label: '', runs: [each] }));
    for (const order of [sides, sides.toReversed()]) {
      expect(() => compare(...order, { thresholdPercent: 2 })).toThrow('r.json is outdated');
      expect(compare(...order, { thresholdPercent: 2, force: true }).notes).toEqual([
        expect.stringContaining('outdated'),
      ]);
    }
  });

  it("stays as it is if it is AMD's", async () => {
    const text = JSON.stringify(amdFile([[{}, 1e9]]));
    expect(readFileSync(await marked(text), 'utf8')).toBe(text);
  });
});
