import { build } from 'esbuild';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from './chromium.js';

test('the particles example culls, sorts and draws, and shows its time', async () => {
  const options = { bundle: true, format: 'esm', loader: { '.wgsl': 'text' }, write: false, tsconfigRaw: {} };
  const [script] = (await build({ ...options, entryPoints: ['examples/particles/main.js'] })).outputFiles;
  const server = createServer(({ url }, response) => {
    const isScript = url === '/main.js';
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(isScript ? script.text : readFileSync('examples/particles/index.html'));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  // Without the last three, a canvas loses a headless browser's software device.
  const flags = [
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-angle=swiftshader',
  ];
  const browser = await launchChromium(flags);
  onTestFinished(() => browser.close().then(() => void server.close()));

  const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
  const complaints = [];
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('console', (message) => complaints.push(message.text()));
  await page.goto(`http://127.0.0.1:${server.address().port}/?particles=20000`);
  await page.locator('output', { hasNotText: 'Compiling' }).waitFor({ timeout: 120_000 });
  const caption = await page.locator('output').textContent();
  expect([caption, complaints]).toEqual([expect.stringMatching(/^1\d{4} of 20000 .*: \d+\.\d\d ms on the GPU$/), []]);
});
