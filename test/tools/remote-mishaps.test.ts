import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { pluginCode, writeFiles } from '../support/plugins.js';
import { endings, fixture, steps } from './runs.js';
import { network, phone, serve, statusOf, tap, tapStart } from './visitors.js';

/** Lets the step "held" go on. */
const release = (page) => page.evaluate(() => new BroadcastChannel('held').postMessage('go'));

it('stays in its tab when another is opened, tapped or closed, and moves only on request', async () => {
  const run = await serve(['run', ...steps('1held', '2held')]);
  const first = await phone();
  const early = await first.context().newPage();
  await early.goto(run.url);
  await early.getByRole('button').waitFor();
  await tapStart(run.url, first);
  await run.says(/holding/);

  await tap(early);
  const late = await first.context().newPage();
  await late.goto(run.url);
  for (const tab of [early, late]) await statusOf(tab).toMatch(/^This run is open in another tab/);
  await early.close();
  await first.reload();
  await run.says(/(holding[^]*){2}/);
  await statusOf(late).toMatch(/^This run is open in another tab/);
  await release(first);
  await run.says(/(holding[^]*){3}/);

  await tap(late, 'Measure in this tab instead');
  await statusOf(first).toMatch(/^This run goes on in another tab/);
  await run.says(/(holding[^]*){4}/);
  await release(late);
  expect((await run.command).stderr.match(/holding/g)).toHaveLength(4);
  expect(endings(run.result())).toEqual({ '1held': true, '2held': true });
});

it('lets the terminal hand the run of a closed private window to another, on the same device', async () => {
  const run = await serve(['run', ...steps('1held')]);
  const closed = await tapStart(run.url);
  await run.says(/holding/);
  await closed.context().close();

  const next = await tapStart(run.url);
  await statusOf(next).toMatch(/The terminal now shows a link/);
  const [link] = await run.says(/http\S+\?pass=\S+/);
  await statusOf(await tapStart(link, await phone({ userAgent: 'Firefox/150' }))).toMatch(/another browser or GPU/);
  await next.goto(link);
  await run.says(/holding[^]*holding/);
  await release(next);
  expect([(await run.command).exitCode, endings(run.result())]).toEqual([0, { '1held': true }]);
});

it('waits out a network that is cut while the worker, a plugin or its file loads', async () => {
  const cwd = writeFiles(scratchFolder(), {
    'index.ts': `import steps from ${JSON.stringify(fixture('steps.bench.ts'))};
      const words = new Uint32Array(await (await fetch(new URL('./words.bin', import.meta.url))).arrayBuffer());
      if (words.length !== 2 ** 21 || words.some((word, at) => word !== at)) throw new Error('It is not whole.');
      export default steps;`,
  });
  const words = Buffer.from(Uint32Array.from({ length: 2 ** 21 }, (_, at) => at).buffer);
  writeFileSync(join(cwd, 'words.bin'), words);
  const run = await serve(['run', 'index.ts', '-a', 'step=1'], { cwd });
  const cues = ['/worker.js', '/plugin-0.js', words.subarray(2 ** 22, 2 ** 22 + 8), 'Content-Range'];
  const net = await network(run.url, (data) => {
    if (cues.length === 0 || !data.includes(cues[0])) return;
    cues.shift();
    net.cut();
    setTimeout(net.mend, 1500);
  });
  await tapStart(net.url);
  expect([(await run.command).exitCode, endings(run.result()), cues]).toEqual([0, { 1: true }, []]);
});

it('says how the command ended, with what did not load and what was resumed', async () => {
  const cwd = writeFiles(scratchFolder(), { 'broken.ts': 'throw new Error("<b>No.</b>");' });
  const args = ['run', 'broken.ts', ...steps(1, '2held')];
  const run = await serve(args, { cwd });
  const page = await tapStart(run.url);
  await run.says(/holding/);
  expect(await page.locator('header').innerText()).toMatch(/swiftshader\s+This is a software adapter/i);
  expect(await page.locator('#failures').innerText()).toMatch(/^broken.ts\s+did not load\s+<b>No.<\/b>/);
  run.command.kill('SIGINT');
  await statusOf(page).toMatch(/^The command was interrupted/);
  await run.command;

  const resumed = await serve([...args, '--resume'], { cwd });
  await tapStart(resumed.url, page);
  await resumed.says(/holding/);
  await release(page);
  await statusOf(page).toMatch(/^2 measured.*0 failed. That includes 1 row resumed.* 1 plugin did not load/);
  expect(await page.locator('#rows li').count()).toBe(2);

  await tapStart((await serve(['run', ...steps(1), '--adapter', 'hardware'])).url, page);
  await statusOf(page).toMatch(/^The command failed. .*hardware/);
});

it('stops trying when it has missed the end', async () => {
  const run = await serve(['run', ...steps('1held')]);
  const page = await phone();
  await page.clock.install();
  await tapStart(run.url, page);
  await run.says(/holding/);
  run.command.kill('SIGKILL');
  const later = () => page.clock.fastForward(5000).then(() => page.getByRole('status').textContent());
  await expect.poll(later, { interval: 1 }).toMatch(/has probably ended/);
  await expect.poll(later, { interval: 1, timeout: 120_000 }).toMatch(/^The command has ended.*reload this page/);
  expect(await page.evaluate(() => globalThis.locks)).toBe(0);
});

it('fits a phone, whatever is wrong with the link or the browser', async () => {
  const names = Array.from({ length: 12 }, (_, at) => `device_segmented_radix_sort_${at}`);
  const cwd = writeFiles(
    scratchFolder(),
    Object.fromEntries(names.map((name) => [`${name}.bench.ts`, pluginCode(name)])),
  );
  const run = await serve(['run', '.'], { cwd });
  const page = await phone();
  await page.goto(run.url.slice(0, -3));
  expect(await page.locator('p').textContent()).toMatch(/^This link is incomplete/);
  expect(await page.evaluate(() => visualViewport.scale)).toBe(1);

  await page.goto(run.url.slice(0, -1));
  const { y, height } = await page.getByRole('button').boundingBox();
  expect([await page.locator('h1').textContent(), y + height < 500]).toEqual([expect.stringMatching(/9 more$/), true]);

  await page.addInitScript(() => Object.defineProperty(globalThis, 'localStorage', { get: () => JSON.parse('{') }));
  await page.reload();
  await statusOf(page).toMatch(/^This page could not start. .*JSON/);
  await page.route('**/page.js', (route) => route.abort());
  await page.reload();
  expect(await page.locator('header').innerText()).toMatch(/If this stays, reload the page[^.]*\.\s*$/);
});
