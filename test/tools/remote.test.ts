import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { expect, it } from 'vitest';
import { changes, pluginFiles } from '../support/ab.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { endings, steps } from './runs.js';
import { network, phone, serve, statusOf, tapStart } from './visitors.js';

it.each([
  ['http://127.0.0.1:', []],
  ['https://127.0.0.2:', ['--listen', '127.0.0.2']],
])('measures in the browser that opens %s, and in no other', async (origin, flags) => {
  const run = await serve(['run', ...steps(1, '2wrong', '3slow', '4<b>'), ...flags]);
  expect(run.url.startsWith(origin)).toBe(true);
  await run.says(/[▀▄█]{5}/);

  const [page, stranger] = [await phone(), await phone()];
  expect((await stranger.goto(run.url.replace(/[\w-]{22}/, 'x'.repeat(22)))).status()).toBe(404);
  await stranger.goto(run.url);
  await expect.poll(() => stranger.locator('header').innerText()).toMatch(/steps\s+4 rows of primbench run/);
  await tapStart(run.url, page);
  await run.says(/slowly/);
  expect(await page.evaluate(() => globalThis.locks)).toBe(1);
  await expect.poll(() => page.locator('#current').textContent()).toBe('3 of 4: steps/step: 3slow');
  await stranger.getByRole('button').click();
  await statusOf(stranger).toMatch(/^This run was started in another browser/);

  expect((await run.command).exitCode).toBe(1);
  expect(endings(run.result())).toEqual({
    1: true,
    '2wrong': expect.stringContaining('index 64'),
    '3slow': true,
    '4<b>': true,
  });
  expect(run.result().context.general.runtime).toMatchObject({ name: 'remote', browser: 'chrome' });
  await statusOf(page).toMatch(/^3 measured.*1 failed. You can close/);
  expect(await page.locator('li span').allTextContents()).toEqual(
    ['4<b>', '3slow', '2wrong', '1'].map((step) => `steps/step: ${step}`),
  );
  expect(await page.evaluate(() => [globalThis.locks, document.documentElement.scrollWidth])).toEqual([0, 390]);
});

it('serves the certificate that it is given, and lists devices', async () => {
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'bench rig' }], {
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.2' }] }],
  });
  const paths = Object.entries({ cert, key }).flatMap(([flag, pem]) => {
    const path = join(scratchFolder(), 'file.pem');
    writeFileSync(path, `\ufeff${pem.replaceAll(/\r?\n/g, '\r\n')}`);
    return [`--${flag}`, path];
  });
  const run = await serve(['devices', '--json', '--listen', '127.0.0.2', ...paths]);
  const page = await phone();
  expect((await (await page.goto(run.url)).securityDetails()).subjectName).toBe('bench rig');
  await tapStart(run.url, page);
  expect(JSON.parse((await run.command).stdout)[0]).toMatchObject({ is_software: true, runtime: { name: 'remote' } });
});

it('measures a row again after a reload, fails it after a second, and ends a worker that spins', async () => {
  const run = await serve(['run', ...steps(1, '2slow', '3stuck', '4loop', 5), '--timeout', '8']);
  const page = await tapStart(run.url);
  for (const cue of [/slowly/, /stuck/, /stuck[^]*stuck/]) await run.says(cue).then(() => page.reload());
  await run.command;
  expect(endings(run.result())).toEqual({
    1: true,
    '2slow': true,
    '3stuck': 'The page was reloaded.',
    '4loop': expect.stringContaining('more than 8 s'),
    5: true,
  });
  await expect.poll(() => page.locator('li').count()).toBe(5);
});

it('loses nothing while the connection is cut or the page is hidden, for longer than a row may take', async () => {
  const run = await serve(['run', ...steps('1slow', '2slow', 3), '--timeout', '6']);
  const net = await network(run.url);
  const page = await tapStart(net.url);
  const hide = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);

  await run.says(/slowly/);
  net.cut();
  await statusOf(page).toMatch(/cannot be reached/);
  await page.waitForTimeout(7000);
  net.mend();
  await run.says(/cut off[^]*slowly/);
  await hide(true);
  await run.says(/The page is hidden/);
  await page.waitForTimeout(7000);
  expect(await page.locator('li').count()).toBe(1);
  await hide(false);
  expect((await run.command).exitCode).toBe(0);
  expect(endings(run.result())).toEqual({ '1slow': true, '2slow': true, 3: true });
});

it('fails the row whose reply is garbage, and no other', async () => {
  const run = await serve(['run', ...steps(1, 2, 3)]);
  const page = await phone();
  const spoilers = [
    (body) => body,
    (body) => body.replace('"items":1024', '"items":"many"'),
    (body) => body.replace('"figures":{', '"figures":{"id":"x",'),
  ];
  await page.route('**/tell', (route) => {
    const body = route.request().postData();
    return route.continue({ postData: body.includes('"figures"') ? (spoilers.shift()?.(body) ?? body) : body });
  });
  await tapStart(run.url, page);
  expect((await run.command).exitCode).toBe(1);
  expect(endings(run.result())).toEqual({
    1: expect.stringContaining('.items must be integer'),
    2: expect.stringContaining('not valid'),
    3: true,
  });
});

it('says why a browser has no WebGPU, goes on waiting, and stops on Ctrl-C', async () => {
  const run = await serve(['run', ...steps(1)]);
  const page = await phone();
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.goto(run.url);
  await statusOf(page).toMatch(/^This browser has no WebGPU/);
  expect(await page.getByRole('button').count()).toBe(0);
  await run.says(/A browser opened the link, but cannot measure. This browser has no WebGPU/);
  run.command.kill('SIGINT');
  expect((await run.command).exitCode).toBe(130);
});

it("shows ab's verdicts to the visitor that measured them", async () => {
  const plugin = join(writeFiles(scratchFolder(), pluginFiles({ a: 1, b: 2 })), 'index.ts');
  const run = await serve(['ab', plugin, '--by', 'row=a', '--json']);
  const page = await tapStart(run.url);
  const { exitCode, stdout } = await run.command;
  expect([exitCode, changes(JSON.parse(stdout))]).toEqual([1, ['cost/row: b slower 100']]);
  await statusOf(page).toContain('1 slower');
});
