import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.js';
import { start } from './runs.js';

let browser;
beforeAll(async () => (browser = await launchChromium(['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'])));
afterAll(() => browser.close());

export async function serve(args, options) {
  const run = start([...args, '--runtime', 'remote'], options);
  return { ...run, url: (await run.says(/https?:\/\/\S+/))[0] };
}

/** A tab in a phone of its own, with a wake lock that counts. */
export async function phone(options = {}) {
  const viewport = { width: 390, height: 664 };
  const context = await browser.newContext({ ignoreHTTPSErrors: true, viewport, isMobile: true, ...options });
  onTestFinished(() => context.close());
  await context.addInitScript(() => {
    globalThis.locks = 0;
    navigator.wakeLock.request = async () => (globalThis.locks++, { release: async () => globalThis.locks-- });
  });
  return context.newPage();
}

export const tap = (page, name = 'Start measuring') => page.getByRole('button', { name }).click();

export async function tapStart(url, page) {
  page ??= await phone();
  await page.goto(url);
  await tap(page);
  return page;
}

export const statusOf = (page) => expect.poll(() => page.getByRole('status').textContent());

/** A way to a link that can be cut. `onData` sees all that passes, either way, before it is passed on. */
export async function network(link, onData = () => {}) {
  const url = new URL(link);
  const [port, sockets] = [url.port, new Set()];
  let isCut = false;
  const tunnel = createServer((socket) => {
    if (isCut) return socket.destroy();
    const onward = connect(port, '127.0.0.1');
    for (const end of [socket, onward]) sockets.add(end.on('error', () => {}).on('data', onData));
    socket.pipe(onward).pipe(socket);
  }).listen(0, '127.0.0.1');
  await once(tunnel, 'listening');
  onTestFinished(() => void tunnel.close());
  url.port = tunnel.address().port;
  return {
    url: url.href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (isCut = false),
  };
}
