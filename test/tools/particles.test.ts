import { build } from 'esbuild';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from './chromium.js';

/** Runs in the page. Counts a picture's red and blue pixels, and all that are lit in its top rows, above the disc. */
async function tally(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const counts = { red: 0, blue: 0, sky: 0 };
  for (let at = 0; at < data.length; at += 4) {
    counts.red += data[at] > data[at + 2] + 30;
    counts.blue += data[at + 2] > data[at] + 30;
    counts.sky += at < 4 * 20 * image.width && data[at] + data[at + 1] + data[at + 2] > 0;
  }
  return counts;
}

/** Serves the example, and gives its URL. */
async function serve() {
  const alias = { '@primbench/primitives': './primitives/src/index.ts' };
  const options = { bundle: true, format: 'esm', loader: { '.wgsl': 'text' }, alias, write: false };
  const [script] = (await build({ ...options, entryPoints: ['examples/particles/main.js'] })).outputFiles;
  const server = createServer(({ url }, response) => {
    const isScript = url === '/main.js';
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(isScript ? script.text : readFileSync('examples/particles/index.html'));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

test('the particles example culls, sorts and draws, and shows its time', async () => {
  // Without those that name Vulkan and ANGLE, a canvas loses a headless browser's software device.
  const flags = [
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-angle=swiftshader',
    '--use-webgpu-adapter=swiftshader',
    '--enable-unsafe-swiftshader',
  ];
  const browser = await launchChromium(flags);
  onTestFinished(() => browser.close());

  const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
  // A software device would fall ever further behind, so the page gets one frame, at the time 0.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    globalThis.requestAnimationFrame = (frame) => {
      globalThis.requestAnimationFrame = () => 0;
      return request(() => frame(0));
    };
  });
  const complaints = [];
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('console', (message) => complaints.push(message.text()));
  await page.goto(`${await serve()}?particles=20000`);
  await page.locator('output', { hasNotText: 'Compiling' }).waitFor({ timeout: 120_000 });
  const caption = await page.locator('output').textContent();
  expect([caption, complaints]).toEqual([expect.stringMatching(/^1\d{4} of 20000 .*: \d+\.\d\d ms on the GPU$/), []]);

  const picture = await page.screenshot({
    style: 'output { display: none }',
    timeout: 120_000,
  });
  const { red, blue, sky } = await page.evaluate(tally, [...picture]);
  expect(Math.min(red, blue)).toBeGreaterThan(2000);
  expect(sky).toBe(0);
});

test('without an adapter, the particles example says what to do', async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addInitScript(() => (navigator.gpu.requestAdapter = async () => null));
  await page.goto(await serve());
  await expect
    .poll(() => page.locator('output').textContent())
    .toMatch(/^This page needs WebGPU.*hardware acceleration/);
});
