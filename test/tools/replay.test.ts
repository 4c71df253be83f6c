import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { scene } from '../replay/builder.js';
import { scratchFolder } from '../support/cli.js';
import { launchChromium } from './chromium.js';
import { endings, start } from './runs.js';

const written = () => scene(scratchFolder()).write();

it.each(['firefox', 'deno'])('a capture replays verified in %s', async (runtime) => {
  const run = start(['run', written(), '--quick', '--runtime', runtime, '--adapter', 'software']);
  await run.command;
  expect(endings(run.result())).toEqual({ 'scene/': true });
});

it.each([
  ['chrome', []],
  ['node', ['--runtime', 'node']],
])('a capture of a page replays in %s with the flags %j', async (name, flags) => {
  const folder = scene(scratchFolder(), { runtime: 'chrome' }).write();
  const run = start(['run', folder, '--quick', '--adapter', 'software', ...flags]);
  await run.command;
  expect(run.result().context.general.runtime.name).toBe(name);
});

it('in a remote browser, ab catches an edit of a colour', async () => {
  const folder = written();
  const path = join(folder, 'shaders/paint.wgsl');
  writeFileSync(path, readFileSync(path, 'utf8').replace('0.2,', '0.8,'));
  const run = start(['ab', folder, '--runtime', 'remote']);
  const browser = await launchChromium(['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto((await run.says(/https?:\/\/\S+/))[0]);
  await page.getByRole('button', { name: 'Start measuring' }).click();
  expect(await run.command).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('canvas differs in 1024 of 1024 pixels'),
  });
});
