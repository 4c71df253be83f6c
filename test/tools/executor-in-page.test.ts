import { build } from 'esbuild';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { resultProblem } from '../../src/results/validate.js';
import { launchChromium } from './chromium.js';

const PROGRAM = `
  import { Executor } from 'primbench';
  import select from './dist/plugins/device-select/index.js';

  globalThis.measure = async () => {
    const adapter = await navigator.gpu.requestAdapter();
    const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
    const options = { quick: true, size: 16384, filters: ['data_type: i32, .*subalgo: (predicate|flags)$'] };
    return new Executor(device, options).use(select).run();
  };`;

test('the package and a built-in plugin bundle for a page, where an Executor verifies rows', async () => {
  const stdin = { contents: PROGRAM, resolveDir: process.cwd() };
  const { outputFiles, warnings } = await build({
    stdin,
    bundle: true,
    platform: 'browser',
    write: false,
    tsconfigRaw: {},
  });
  expect(warnings).toEqual([]);

  // WebGPU needs a secure context, which a page from loopback is.
  const server = createServer((_, response) => response.end('<!doctype html>')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await launchChromium(['--enable-unsafe-webgpu']);
  onTestFinished(() => browser.close().then(() => void server.close()));
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.addScriptTag({ content: outputFiles[0].text });
  const result = await page.evaluate(() => globalThis.measure());

  expect(resultProblem(result)).toBeUndefined();
  expect([result.failed, result.skipped]).toEqual([[], []]);
  expect(result.specializations.length).toBeGreaterThan(1);
  for (const row of result.specializations) expect(row).toMatchObject({ verified: true, plugin: 'device-select' });
});
