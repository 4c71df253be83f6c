import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { withoutQueries } from '../../src/base/without-queries.js';
import { isPage, targetOf } from '../../src/host/capture/target.js';
import { captureIn, labelled, program } from '../support/captures.js';
import { primbench, scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';

async function capture(way, flags = [], cwd = scratchFolder()) {
  const ended = await inProcess(['capture', program('adds.mjs'), '--out', 'out', ...flags, '--', way], { cwd });
  const folder = join(cwd, 'out');
  return { ...ended, cwd, folder, made: ended.exitCode === 0 ? captureIn(folder) : undefined };
}

function floatsAt({ folder, made }, [file, offset, length]) {
  const bytes = readFileSync(join(folder, 'data', `${made.data[file].sha256}.bin`));
  return [...new Float32Array(Uint8Array.from(bytes.subarray(offset, offset + length)).buffer)];
}

const submitsIn = ({ steps }) => steps.filter(({ kind }) => kind === 'submit').length;

describe('a frame loop', () => {
  let first;
  beforeAll(async () => void (first = await capture('loop', ['--skip', '6'])));

  test('the frames begin with what the skipped ones left, 1/60 s apart', () => {
    const [{ contents, result }] = labelled(first.made, 'sums');
    const times = [contents[0], first.made.steps[0], result[0]].map(({ data }) => floatsAt(first, data)[1]);
    expect(times).toEqual([250, 100, 350].map((ms) => expect.closeTo(ms, 3)));
    expect(first.stdout).toMatch(/^Captured frame 7 of adds on .*\n1 submit, 1 dispatch, 0 draws, 1 shader/);
  });

  test('labels lose the secrets of the URLs in them', () => {
    expect(JSON.stringify(first.made)).not.toContain('hunter2');
    expect(labelled(first.made, 'https://example.test/added')).toHaveLength(1);
  });

  test('a seed gives the same capture again, and a later frame takes no more room', async () => {
    expect((await capture('loop', ['--skip', '6'])).made).toEqual(first.made);
    const other = await capture('loop', ['--skip', '40', '--seed', '7']);
    const sizesOf = ({ made, folder }) => [
      made.objects.length,
      made.data.map(({ size }) => size),
      readdirSync(join(folder, 'data')).length,
    ];
    expect(sizesOf(other)).toEqual(sizesOf(first));
    const reseeded = await capture('loop', ['--skip', '6', '--seed', '7']);
    expect(floatsAt(reseeded, reseeded.made.steps[0].data)[0]).not.toBe(floatsAt(first, first.made.steps[0].data)[0]);
  });

  const copy = (change) => {
    const cwd = scratchFolder();
    cpSync(first.folder, join(cwd, 'out'), { recursive: true });
    change(join(cwd, 'out'));
    return cwd;
  };

  test('an unedited capture is replaced', async () => {
    const { made, cwd } = await capture(
      'once',
      [],
      copy(() => {}),
    );
    expect([made.skip, readdirSync(cwd)]).toEqual([undefined, ['out']]);
  });

  test.each([
    ['shaders/add.wgsl in it was edited', (out) => appendFileSync(join(out, 'shaders/add.wgsl'), '\n// mine')],
    ['it also holds shaders/mine.wgsl', (out) => writeFileSync(join(out, 'shaders/mine.wgsl'), '')],
    ['it cannot be read as a capture', (out) => writeFileSync(join(out, 'capture.json'), '{')],
  ])('none is replaced if %s', async (why, change) => {
    const cwd = copy(change);
    const before = readdirSync(cwd, { recursive: true });
    expect(await capture('once', [], cwd)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(why) });
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  });

  test('an interrupted capture leaves the earlier one, and nothing else', async () => {
    const cwd = copy(() => {});
    const command = primbench(['capture', program('adds.mjs'), '--out', 'out', '--', 'endless'], { cwd });
    while (!String(await once(command.stderr, 'data')).includes('running'));
    command.kill('SIGINT');
    expect([(await command).exitCode, readdirSync(cwd), captureIn(join(cwd, 'out'))]).toEqual([
      130,
      ['out'],
      first.made,
    ]);
  });
});

test('a folder that is no capture is not replaced', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'out/src'), { recursive: true });
  expect(await capture('once', [], cwd)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not a capture'),
  });
});

test.each([
  ['exits', 2, []],
  ['behind a spinner', 8, []],
  ['waits for the clock', 1, []],
  ['two devices', 2, [expect.stringContaining('another device')]],
])('all the work of a script is kept: %s', async (way, submits, omitted) => {
  const { made, stderr } = await capture(way, ['--idle', '1']);
  expect([submitsIn(made), labelled(made, 'sums')[0].result.length, made.omitted]).toEqual([submits, 1, omitted]);
  expect(stderr.includes('Not captured')).toBe(omitted.length > 0);
});

test('the work of a device that was destroyed is no part of a frame', async () => {
  const { made } = await capture('set up twice', ['--skip', '4']);
  expect([submitsIn(made), made.omitted]).toEqual([1, []]);
});

test('run points to capture for a script that is no plugin', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'mine.mjs'), 'navigator.gpu.getPreferredCanvasFormat();');
  const { exitCode, stderr } = await inProcess(['run', 'mine.mjs'], { cwd });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('capture it: primbench capture mine.mjs')]);
});

test('a script outside any package may require webgpu, and be in TypeScript', async () => {
  const cwd = scratchFolder();
  const code = `const { create } = require('webgpu');
    create([]).requestAdapter().then((adapter) => adapter.requestDevice()).then((device) => {
      const encoder = device.createCommandEncoder();
      encoder.clearBuffer(device.createBuffer({ size: 4, usage: 8 }));
      device.queue.submit([encoder.finish()]);
    });`;
  writeFileSync(join(cwd, 'clears.cjs'), code);
  writeFileSync(join(cwd, 'main.ts'), "const path: string = './clears.cjs';\nawait import(path);");
  const { stdout, stderr } = await inProcess(['capture', 'main.ts'], { cwd });
  expect(stdout, stderr).toContain('1 submit, 0 dispatches, 0 draws, 0 shaders, 0 B of data. Saved to main.capture.');
});

test.each([
  ['nothing', [], /made a WebGPU device, but submitted no work/],
  ['invalid', [], /WebGPU refused[^]*unresolved value 'added'/],
  ['stops', [], /drew 6 frames, and then no more.\nTo keep the last, pass --skip 5/],
  ['throws', [], /noSuchMethod is not a function[^]*exited with code 1/],
  ['destroys', [], /device was lost after 2 frames:\n {2}The program destroyed it/],
  ['endless', ['--timeout', '0.5'], /after 0.5 s[^]*raise --timeout/],
])('a script that fails ends with the cause, and leaves nothing: %s', async (way, flags, cause) => {
  const { exitCode, stderr, cwd } = await capture(way, flags);
  expect([exitCode, stderr, readdirSync(cwd)]).toEqual([1, expect.stringMatching(cause), []]);
});

test.each([
  [['--viewport', '640x480'], '--viewport is for a page'],
  [['--frames', '0'], '--frames takes a whole number from 1'],
  [['--real-time', '--seed', '1'], '--real-time leaves Math.random alone'],
])('%j is refused', async (flags, message) => {
  expect(await capture('once', flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test.each([
  ['localhost:5173', 'localhost', 'http://localhost:5173/'],
  [
    'https://me:secret@example.test/demos/city/index.html;id=1?key=2#3',
    'city',
    'https://example.test/demos/city/index.html',
  ],
  ['HTTP://example.test/old%20town.HTML', 'old town', 'http://example.test/old%20town.HTML'],
  [`${program('canvas.html')}?key=2`, 'canvas', 'canvas.html'],
])('the page %s has a name, and a source with no secrets', (text, name, source) => {
  expect([isPage(text), targetOf(text)]).toMatchObject([true, { name, source }]);
});

test.each([
  ['at main (http://me:pw@host/main.js?v=2&k=a:b:10:4)', 'at main (http://host/main.js:10:4)'],
  ['no "model.bin?token=abc" or /a#id=(1)x here', 'no "model.bin" or /a here'],
  ['Is #2 done? a@b, x = y ? 1 : 2', 'Is #2 done? a@b, x = y ? 1 : 2'],
])('a message keeps all but the secrets of its URLs: %s', (text, kept) => expect(withoutQueries(text)).toBe(kept));
