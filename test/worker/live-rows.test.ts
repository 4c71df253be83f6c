import { beforeAll, describe, expect, it } from 'vitest';
import { assertEqual, MiB } from '../../src/index.js';
import { checkAndTime } from '../../src/worker/row/check-and-time.js';
import { LiveRow } from '../../src/worker/row/live-row.js';
import { sampleBatches } from '../../src/worker/timing/sampling.js';
import { checked, counting, settingsFor, testSession } from '../support/rows.js';

let session;
beforeAll(async () => void (session = await testSession()));

const prepare = (run, given = {}) =>
  LiveRow.prepare(session.instruments, { id: 'row', benchmark: { run } }, settingsFor(session, given), {});

/** A row that logs its calls, and does `slip` in place of the work from the fifth on. */
const logging = (name, log, slip = undefined) =>
  counting(async (state, tools) => {
    const { counter, increment, value } = tools;
    let calls = 0;
    state.test(async () => assertEqual(await value(), 1), { reset: (stream) => stream.fill(counter, 0) });
    await state.run((stream) => (log.push(name), slip && ++calls >= 5 ? slip(stream, tools) : increment(stream)));
  });

describe('two live rows on one device', () => {
  const inTurns = async (slip) => {
    const log = [];
    const rows = await Promise.all([prepare(logging('a', log, slip)), prepare(logging('b', log))]);
    const endings = await Promise.all(rows.map(async (row) => row.finish(await checkAndTime(row))));
    return { endings, turns: log.join('').replace(/(.)\1+/g, '$1') };
  };

  it('alternate their batches, and are both verified', async () => {
    const { endings, turns } = await inTurns(undefined);
    expect(turns).toMatch(/^(ab){5}/);
    expect(endings).toMatchObject([{ figures: { verified: true } }, { figures: { verified: true } }]);
  });

  it.each([
    ['throws', () => JSON.parse('{'), 'error'],
    ['throws with a pass open', ({ encoder }) => (encoder.beginComputePass(), JSON.parse('{')), 'error'],
    ['fails its check', (stream, { counter }) => stream.fill(counter, 9), 'check'],
    ['has work rejected', ({ encoder }, { counter }) => encoder.clearBuffer(counter, 1), 'webgpu'],
    ['records late', (stream, { increment }) => queueMicrotask(() => increment(stream)), 'misuse'],
  ])('keep apart when one %s', async (_, slip, cause) => {
    const { endings, turns } = await inTurns(slip);
    expect(turns).toMatch(/^abab/);
    expect(endings).toMatchObject([{ status: 'failed', cause }, { figures: { verified: true } }]);
    expect(endings[1].figures.samples_ns.filter((ns) => ns > 0)).toHaveLength(3);
  });

  it("keep their own buffers when the other's are destroyed", async () => {
    const [first, second] = [await prepare(checked), await prepare(checked)];
    await first.finish();
    expect((await second.finish(await checkAndTime(second))).figures.verified).toBe(true);
  });
});

it.each(['before', 'after'])('a row is unverified without a check %s its batches', async (missing) => {
  const row = await prepare(checked);
  if (missing !== 'before') await row.check();
  const timing = await sampleBatches({ batch: (calls) => row.batch(calls), now: () => row.now() }, row.settings);
  if (missing !== 'after') await row.check();
  expect((await row.finish(timing)).figures.verified).toBe(false);
});

describe('the variants of a search', () => {
  /** A benchmark that writes its parameter, and is right for any but 13. */
  const tunable = ({ sharesSetUp = true, readsEarly = false, bytes = 4 } = {}) => {
    const seen = { setUps: 0, ends: 0, params: new Set() };
    const run = counting(async (state, { counter, value }) => {
      seen.setUps++;
      state.buffer(bytes);
      const early = readsEarly && state.params;
      state.test(
        async () => (await value()) === state.params.n && state.params.n !== 13,
        (stream) => stream.fill(counter, 0),
      );
      await state
        .run((stream) => (seen.params.add((early || state.params).n), stream.fill(counter, (early || state.params).n)))
        .finally(() => seen.ends++);
    });
    const subject = {
      id: JSON.stringify([sharesSetUp, readsEarly, bytes]),
      benchmark: { run, tuning: { sharesSetUp } },
    };
    const variant = async (n, given = {}) =>
      (await session.measure(subject, settingsFor(session, given), { params: { n }, keepsSetUp: true })).status;
    return { seen, variant };
  };

  it('share one set-up, until one of them fails', async () => {
    const { seen, variant } = tunable();
    expect([await variant(1), await variant(2, { timeout: 7 }), seen.setUps]).toEqual(['measured', 'measured', 1]);
    expect([await variant(13), await variant(3), seen.setUps]).toEqual(['failed', 'measured', 2]);
    expect([...seen.params]).toEqual([1, 2, 13, 3]);
    await session.ceiling('copy');
    expect(seen.ends).toBe(2);
  });

  it.each([{ sharesSetUp: false }, { readsEarly: true }])('each get their own with %o', async (how) => {
    const { seen, variant } = tunable(how);
    expect([await variant(1), await variant(2), seen.setUps]).toEqual(['measured', 'measured', 2]);
  });

  it('give up their set-up to a row that needs the memory', async () => {
    const [small, large] = [tunable({ bytes: MiB }), tunable({ bytes: 3.5 * MiB })];
    const limit = { maxMemory: 4 * MiB };
    expect([await small.variant(1, limit), small.seen.ends]).toEqual(['measured', 0]);
    expect([await large.variant(1, limit), small.seen.ends]).toEqual(['measured', 1]);
  });
});

it('a ceiling is measured beside what a row has kept', async () => {
  let kept;
  await (await prepare((state) => void (kept = state.keep(state.buffer(16 * MiB))))).finish();
  expect((await session.ceiling('copy')).status).toBe('measured');
  kept.destroy();
});
