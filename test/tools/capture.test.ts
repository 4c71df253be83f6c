import { decode } from 'fast-png';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { captureIn, featuresIn, program, unchecked } from '../support/captures.js';
import { primbench, scratchFolder } from '../support/cli.js';

async function capture(target, ...flags) {
  const cwd = scratchFolder();
  const ended = await primbench(['capture', target, '--out', 'out', '--viewport', '64x32', ...flags], { cwd });
  return { ...ended, cwd, folder: join(cwd, 'out') };
}

async function serve(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

function serveFixture(url, response) {
  const name = /^\/(canvas\.(html|mjs))/.exec(url)?.[1];
  if (!name) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': name.endsWith('html') ? 'text/html' : 'text/javascript' });
  response.end(readFileSync(program(name)));
}

/** The size of frame.png, and the colours of its left and right half. */
function pictureIn(folder) {
  const { width, height, data } = decode(readFileSync(join(folder, 'frame.png')));
  return [width, height, [...data.subarray(0, 3)], [...data.subarray(-3)]];
}

const ORANGE = [255, 102, 0];

test('all that a page does with WebGPU replays verified, and its seed gives the same capture again', async () => {
  const [first, second] = await Promise.all([0, 1].map(() => capture(program('features.html'), '--skip', '5')));
  const made = captureIn(first.folder);
  expect(unchecked(made, ['features.mjs', 'features.html'].flatMap(featuresIn))).toEqual([]);
  expect(captureIn(second.folder)).toEqual(made);
  const { stdout } = await primbench(['run', first.folder, '--quick', '--json', '--runtime', 'chrome']);
  expect(JSON.parse(stdout)).toMatchObject({ failed: [], specializations: [{ verified: true }] });
});

test.each([
  ['worker', 'frame 7'],
  ['timer', 'frame 7'],
  ['once', 'all the work'],
])('a canvas is kept as frame.png: %s', async (way, kept) => {
  const { stdout, stderr, folder } = await capture(`${program('canvas.html')}?${way}`, '--skip', '6', '--idle', '1');
  expect(stdout, stderr).toMatch(new RegExp(`Captured ${kept} of canvas.*\n1 submit,`));
  expect(pictureIn(folder)).toEqual([64, 32, ORANGE, [0, 0, 100]]);
});

test("a canvas's picture that comes back through a 2D canvas and a bitmap is named as missing", async () => {
  const { stderr, folder } = await capture(`${program('canvas.html')}?copied`, '--idle', '1');
  expect(captureIn(folder).omitted, stderr).toEqual([expect.stringContaining('copied from a WebGPU canvas')]);
});

test('frames wait for what the page downloads', async () => {
  const { origin } = await serve(({ url }, response) =>
    url === '/slow' ? setTimeout(() => response.end('200'), 2000) : serveFixture(url, response),
  );
  const { folder } = await capture(`${origin}/canvas.html?loading`);
  expect(pictureIn(folder)).toEqual([64, 32, ORANGE, [0, 0, 200]]);
});

test("a page that is given to run is captured first, and nothing stays of it or of its URL's secrets", async () => {
  const { origin } = await serve(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('me:hunter2')}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    serveFixture(url, response);
  });
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  const args = [
    'run',
    '--quick',
    `${origin.replace('//', '//me:hunter2@')}/canvas.html?once&private=hunter2`,
    '--runtime',
    'chrome',
    '--json',
  ];
  const { stdout, stderr } = await primbench(args, { cwd, env: { TMPDIR: temporary } });
  expect(JSON.parse(stdout).specializations, stderr).toMatchObject([{ verified: true, meta: { algo: 'canvas' } }]);
  expect([(stdout + stderr).includes('hunter2'), readdirSync(cwd), readdirSync(temporary)]).toEqual([false, [], []]);
});

test.each([
  ['missing', /stopped with an error:\n.*no-such-file\.mjs\n[^?]*404[^?]*$/],
  ['nothing', /did not ask for a WebGPU device.\nIf it waits for a click, pass --headed/],
])('a page that fails ends with the cause: %s', async (way, cause) => {
  const { exitCode, stderr, cwd } = await capture(`${program('canvas.html')}?${way}`, '--idle', '0.5');
  expect([exitCode, stderr, readdirSync(cwd)]).toEqual([1, expect.stringMatching(cause), []]);
});

test('a wrong path and a server that has gone are told apart', async () => {
  const { server, origin } = await serve((_, response) => response.writeHead(404).end('Not here'));
  expect(await capture(`${origin}/city`)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('status 404') });
  await once(server.close(), 'close');
  expect(await capture(origin)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`No server answers at ${origin}`),
  });
});
