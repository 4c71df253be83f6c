import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Connection } from '../../src/host/runtimes/connection.js';
import { Seat } from '../../src/host/runtimes/web/seat.js';
import { LOOPBACK, Site } from '../../src/host/runtimes/web/site.js';
import { dryEnding } from '../../src/protocol/ending.js';

const ENDING = dryEnding({ size: 4, stream: 'queued' });

async function openSite(bystanders) {
  const seat = new Seat(() => {}, bystanders);
  const site = await Site.open(
    LOOPBACK,
    {
      files: new Map([
        ['index.html', 'the page'],
        ['worker.js', 'the worker'],
      ]),
    },
    seat,
  );
  onTestFinished(() => site.close());
  const { port, pathname: token, origin } = new URL(site.urlAt('127.0.0.1'));
  const send = (path, { body, headers } = {}) =>
    new Promise((resolve, reject) => {
      const options = { host: '127.0.0.1', port, path, headers, method: body === undefined ? 'GET' : 'POST' };
      request(options, async (response) => resolve([response.statusCode, await text(response)]))
        .on('error', reject)
        .end(body);
    });
  const call = (name, body, headers) => send(token + name, { body: JSON.stringify(body), headers });
  return { seat, token, origin, send, call };
}

/** A site whose visitor has a row in flight. `tell` sends one report of its worker. */
async function measuring() {
  const site = await openSite();
  await site.call('join', { visitor: 'a', load: '1' });
  const lines = [];
  const connection = new Connection(
    (events) => site.seat.launch(events),
    (line) => lines.push(line),
  );
  const row = connection.call('measure', {}, { timeoutSecs: 60 }).catch((error) => error);
  onTestFinished(() => connection.close());
  let sent = 0;
  const tell = (report) => site.call('tell', { load: '1', sent: sent++, reports: [{ worker: 1, ...report }] });
  return { ...site, row, lines, tell };
}

describe('a site', () => {
  it('serves its bundle under its token, and nothing else', async () => {
    const { token, send } = await openSite();
    expect([await send(token), await send(`${token}worker.js?x`)]).toEqual([
      [200, 'the page'],
      [200, 'the worker'],
    ]);
    const wrong = `/${'A'.repeat(22)}/`;
    for (const path of [
      '/',
      '/worker.js',
      wrong,
      `${wrong}worker.js`,
      `${token}../package.json`,
      `${token}%2e%2e/x`,
      `${token}join`,
      `${token}constructor`,
    ]) {
      expect((await send(path))[0], path).toBe(404);
    }
    expect((await send(`${wrong}join`, { body: '{"visitor":"a","load":"1"}' }))[0]).toBe(404);
    expect((await openSite()).token).not.toBe(token);
  });

  it('answers only to its own host and origin', async () => {
    const { token, origin, send, call } = await openSite();
    const join = async (headers) => (await call('join', { visitor: 'a', load: '1' }, headers))[0];
    expect((await send(token, { headers: { host: 'elsewhere.example' } }))[0]).toBe(403);
    for (const other of ['http://elsewhere.example', 'null', 'http://127.0.0.1:1'])
      expect(await join({ origin: other })).toBe(403);
    // A forwarded port has another number.
    expect([await join({ origin }), await join({ host: 'localhost:8080', origin: 'http://localhost:8080' })]).toEqual([
      200, 200,
    ]);
  });

  it('takes one visitor, whose newest page counts', async () => {
    const { call, row } = await measuring();
    const refusal = [409, expect.stringContaining('started in another browser')];
    expect(await call('join', { visitor: 'b', load: '2', pass: 'wrong' })).toEqual(refusal);
    expect((await call('tell', { load: '2', sent: 0, reports: [] }))[0]).toBe(409);
    expect((await call('tell', { load: '2', reports: 'garbage' }))[0]).toBe(400);
    expect((await call('join', { visitor: 'a', load: '3' }))[0]).toBe(200);
    expect(await row).toMatchObject({ kind: 'reload' });
    expect(await call('poll', { load: '1', seen: 0 })).toEqual([409, 'This run goes on in another tab or browser.']);
  });

  it('lets another browser take over with a pass, once, and only on the same device', async () => {
    const passes = [];
    const { call } = await openSite({ knock: (pass) => passes.push(pass) });
    const join = async (visitor, device, pass) => (await call('join', { visitor, load: visitor, device, pass }))[0];
    expect([await join('a', 'phone'), await join('b', 'phone')]).toEqual([200, 409]);
    const [pass] = passes;
    expect([await join('c', 'laptop', pass), await join('b', 'phone', pass)]).toEqual([409, 200]);
    expect([await join('a', 'phone', pass), await join('b', 'phone')]).toEqual([409, 200]);
  });

  it('repeats orders until they are counted, and takes a repeated report once', async () => {
    const { call, lines, row } = await measuring();
    const poll = async (seen) => JSON.parse((await call('poll', { load: '1', seen }))[1]).map(({ type }) => type);
    expect([await poll(0), await poll(0), await poll(1)]).toEqual([
      ['start', 'request'],
      ['start', 'request'],
      ['request'],
    ]);
    const reports = [
      { worker: 1, type: 'output', line: 'once \u001b[2J' },
      { worker: 0, type: 'output', line: 'of an old worker' },
    ];
    await call('tell', { load: '1', sent: 0, reports });
    await call('tell', {
      load: '1',
      sent: 0,
      reports: [...reports, { worker: 1, type: 'reply', value: ENDING }],
    });
    expect(lines).toEqual(['once \\u001b[2J']);
    expect(await row).toEqual(ENDING);
  });

  const figures = (changes) => ({
    type: 'reply',
    value: { ...ENDING, figures: { ...ENDING.figures, ...changes } },
  });

  it.each([
    [{ type: 'reply' }, 'the top level must be object'],
    [{ type: 'reply', value: { status: 'fine' } }, '.status must be'],
    [figures({ items: -1 }), '.items must be >= 0'],
    [figures({ time_ns: null }), '.time_ns must be object'],
    [figures({ surprise: 1 }), '.surprise is not a known key'],
    [figures({ id: 'another/row' }), '.figures must NOT'],
    [{ type: 'reply', value: { ...ENDING, sources: [{ label: '', shader: '../up', modules: [] }] } }, '.shader must'],
    [{ type: 'progress', progress: { batches: 'many' } }, '.progress'],
    [{ type: 'fault', reason: 'x', rowId: 'another/row' }, '.rowId is not a known key'],
    [{ type: 'output', line: 'x'.repeat(20_001) }, 'more than 20000 characters'],
    [{ type: 'exit' }, '.type must be'],
  ])('gives up a worker that sends garbage, case %#', async (report, problem) => {
    const { tell, row } = await measuring();
    await tell(report);
    expect((await row).message).toMatch(/^The visitor sent a message that is not valid: /);
    expect((await row).message).toContain(problem);
  });

  it('refuses what is not JSON, is nested without end, or is too long, and goes on', async () => {
    const { token, send, tell, row } = await measuring();
    const status = async (body, headers) => (await send(`${token}tell`, { body, headers }))[0];
    expect([await status('{'), await status('null'), await status('['.repeat(1e5) + ']'.repeat(1e5))]).toEqual([
      400, 400, 400,
    ]);
    expect(await status('{}', { 'content-length': 2 ** 25 + 1 })).toBe(413);
    expect(await status('{}', { 'transfer-encoding': 'chunked' })).toBe(413);
    await tell(figures({}));
    expect(await row).toMatchObject(ENDING);
  });
});

function seatedWithFakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const seat = new Seat(() => {});
  seat.join({ visitor: 'a', load: '1' });
  return {
    seat,
    connection: new Connection(
      (events) => seat.launch(events),
      () => {},
    ),
  };
}

it('replaces a worker whose plugins were on their way when the visitor fell silent', async () => {
  const { connection } = seatedWithFakeTimers();
  const loading = connection.call('plan', {}, { timeoutSecs: 120 }).catch((error) => error);
  await vi.advanceTimersByTimeAsync(15_000);
  expect(await loading).toMatchObject({ kind: 'reload' });
});

it("does not count a file's slow way against a row, unless the row fetches it over and over", async () => {
  const { seat, connection } = seatedWithFakeTimers();
  const row = connection.call('measure', {}, { timeoutSecs: 2 }).catch((error) => error);
  const send = async (...parts) => {
    for (const bytes of parts) await vi.advanceTimersByTimeAsync(1000).then(() => seat.noteSent('model', bytes));
  };
  await send(1, 2, 3, 4);
  expect(connection.loss).toBeUndefined();
  await send(1, 2, 3);
  expect(await row).toMatchObject({ kind: 'timeout' });
});

it("stops a row's time limit while the visitor is away", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let worker;
  const connection = new Connection(
    (events) => ((worker = events), { send() {}, kill() {} }),
    () => {},
  );
  const row = connection.call('measure', {}, { timeoutSecs: 10 }).catch((error) => error);
  worker.away(true);
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect(connection.loss).toBeUndefined();
  worker.away(false);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(await row).toMatchObject({ kind: 'timeout' });
});
