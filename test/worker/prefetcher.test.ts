import { beforeAll, expect, it } from 'vitest';
import { assertEqual, MiB } from '../../src/index.js';
import { timerTurns, until } from '../support/clock.js';
import { counting, settingsFor, testSession } from '../support/rows.js';

let session;
beforeAll(async () => void (session = await testSession()));

/** Rows that write what happens to them into one log. */
function logged(given = {}) {
  const log = [];
  const note = (entry) => void (log.at(-1) === entry || log.push(entry));
  const row = (id, { setUp = () => {}, compile = () => {}, check = () => {} } = {}) => {
    const run = counting(async (state, { counter, increment, value }) => {
      note(`set up ${id}`);
      setUp(state);
      state.test(
        async () => (check(state), assertEqual(await value(), 1)),
        (stream) => stream.fill(counter, 0),
      );
      await state.run((stream) => (note(`call ${id}`), increment(stream))).finally(() => note(`end ${id}`));
    });
    const compileAhead = async (state) => (note(`compile ${id}${state.params.n ?? ''}`), compile(state));
    return {
      id,
      benchmark: { run, compileAhead, tuning: { sharesSetUp: true } },
      settings: settingsFor(session, given),
    };
  };
  const measure = (first, ...comingRows) => session.measure(first, first.settings, { comingRows });
  const sweep = async (...rows) => {
    const endings = [];
    for (const at of rows.keys()) endings.push(await measure(...rows.slice(at)));
    return endings.map(({ status, figures }) => (figures?.verified ? 'verified' : status));
  };
  return { log, note, row, measure, sweep };
}

it('sets coming rows up once, and starts their compiling before the present one is called', async () => {
  const { log, row, sweep } = logged();
  expect(await sweep(row('a'), row('b'), row('c'))).toEqual(['verified', 'verified', 'verified']);
  expect(log.join()).toBe('set up a,set up b,compile b,set up c,compile c,call a,end a,call b,end b,call c,end c');
});

it('times nothing on a CPU while it compiles', async () => {
  // On a GPU, only the wall clock feels the host.
  const { log, note, row, sweep } = logged(session.machine.isSoftware ? {} : { stream: 'sync' });
  const compile = () =>
    until(() => log.includes('check'))
      .then(() => timerTurns(50))
      .then(() => note('compiled'));
  await sweep(row('a', { check: () => note('check') }), row('b', { compile }));
  // The one call before it is the check's.
  expect(log.slice(3, 7)).toEqual(['call a', 'check', 'compiled', 'call a']);
});

it.each([
  ['throws', { setUp: () => JSON.parse('{') }, 'failed'],
  ['skips', { setUp: (state) => state.skip('no') }, 'skipped'],
  ['has work rejected', { setUp: (state) => state.stream.encoder.clearBuffer(state.buffer(8), 1) }, 'failed'],
  [
    'cannot compile ahead',
    { compile: (state) => state.device.createShaderModule({ code: '?' }).nothing() },
    'verified',
  ],
  [
    'records while it compiles',
    { compile: (state) => state.stream.encoder.clearBuffer(state.buffer(8), 1) },
    'verified',
  ],
])('a coming row that %s costs the others nothing', async (_, slip, status) => {
  const { row, sweep } = logged();
  expect(await sweep(row('a'), row('b', slip), row('c'))).toEqual(['verified', status, 'verified']);
});

it('warns of a compileAhead that throws', async () => {
  const { row, measure } = logged();
  const faulty = row('b', { compile: () => expect.fail('no such name') });
  await measure(row('a'), faulty);
  expect((await measure(faulty)).doubts).toEqual([expect.stringMatching(/compileAhead that failed.*no such name/)]);
});

it('skips no row for memory that others hold', async () => {
  const { log, row, sweep } = logged({ maxMemory: 8 * MiB });
  const takes = (mebibytes) => (state) => state.buffer(mebibytes * MiB);
  const late = row('late', { check: (state) => takes(7)(state).destroy() });
  const rows = [late, row('small', { setUp: takes(1.5) }), row('large', { setUp: takes(7) })];
  expect(await sweep(...rows)).toEqual(['verified', 'verified', 'verified']);
  expect(log.filter((entry) => entry === 'set up late')).toHaveLength(2);
});

it('stops at a quarter of the memory, and ends rows that no longer come', async () => {
  const { log, row, measure } = logged({ maxMemory: 8 * MiB });
  await measure(row('a'), row('b', { setUp: (state) => state.buffer(3 * MiB) }), row('c'));
  await measure(row('d'));
  expect(log.join()).toBe('set up a,set up b,compile b,call a,end a,end b,set up d,call d,end d');
});

it('compiles the coming variants of a search, and measures with the present parameters', async () => {
  const { log, note, row } = logged();
  const subject = row('a', { check: (state) => note(`check ${state.params.n}`) });
  const options = { keepsSetUp: true, params: { n: 1 }, comingParams: [{ n: 2 }, { n: 3 }] };
  expect((await session.measure(subject, subject.settings, options)).status).toBe('measured');
  expect(log.join()).toBe('set up a,compile a1,compile a2,compile a3,call a,check 1,call a,check 1');
  await session.measure(subject, subject.settings, {
    ...options,
    params: { n: 2 },
    comingParams: [{ n: 3 }, { n: 4 }],
  });
  expect(log.filter((entry) => entry.startsWith('compile')).join()).toBe('compile a1,compile a2,compile a3,compile a4');
});
