import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { parseCapture } from '../../src/capture/parse.js';
import { capturePlugin } from '../../src/capture/plugin.js';
import { SIGNATURES } from '../../src/capture/signatures.js';
import { captureModuleOf } from '../../src/host/discovery/capture/module.js';
import { readCapture } from '../../src/host/discovery/capture/read.js';
import { sourcesAt } from '../../src/host/discovery/sources.js';
import { makePlan, settingsOf } from '../../src/plan/plan.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { scene } from './builder.js';

const written = () => scene(join(scratchFolder(), 'scene')).write();
const TEXT = readFileSync(join(written(), 'capture.json'), 'utf8');
const find = ({ objects }, kind) => objects.find((object) => object.kind === kind);
const commands = ({ steps }) => steps[1].commands;

test('the schema and the signatures have the same methods', () => {
  const { $defs } = JSON.parse(readFileSync('schemas/capture.schema.json', 'utf8'));
  expect($defs.command.prefixItems[0].enum.toSorted()).toEqual(Object.keys(SIGNATURES).sort());
});

test.each([
  [(c) => (c.schema_version = 2), /newer schema version: .* is 2, and this primbench reads 1. Update/],
  [(c) => delete c.format, /is not a capture/],
  [(c) => (commands(c)[1] = ['constructor']), /\.steps\[1]\.commands\[1]\[0] must be "beginComputePass" or/],
  [(c) => (find(c, 'shaderModule').file = 'shaders/../../x.wgsl'), /\.objects\[\d+]\.file must have its form/],
  [(c) => (c.data[0].sha256 = '../x'), /\.data\[0]\.sha256 must have its form/],
  [(c) => (find(c, 'texture').descriptor.size = [1]), /\.objects\[5]\.descriptor\.size must NOT have fewer than 3/],
  [(c) => (c.objects[0] = null), /\.objects\[0]\.kind must be one of buffer, texture/],
  [(c) => (find(c, 'view').texture = { $: 0 }), /has the buffer 0 where a texture belongs/],
  [(c) => (find(c, 'bindGroup').descriptor.layout = { $: 20 }), /object 20, which does not stand before it/],
  [(c) => delete find(c, 'bindGroup').descriptor.entries, /\.objects\[\d+]\.descriptor\.entries is missing/],
  [(c) => (c.objects[0].contents[0].data = [0, 4, 32]), /\.objects\[0]\.contents\[0] reaches past the end of the file/],
  [(c) => (commands(c)[1] = ['draw', 3]), /\.commands\[1] is draw, which a compute pass does not have/],
  [(c) => (commands(c)[1] = ['setPipeline', 3]), /\.commands\[1]\[1] is not the pipeline that setPipeline takes/],
  [(c) => commands(c).pop(), /\.steps\[1]\.commands ends within a compute pass/],
  [(c) => (c.data = Array(1100).fill({ ...c.data[0], size: 2 ** 26 })), /more data than the limit of 64 GiB/],
  [(c) => (find(c, 'querySet').descriptor.x = JSON.parse('['.repeat(200) + ']'.repeat(200))), /nests deeper/],
  [
    (c) => {
      find(c, 'renderBundle').commands = Array(4000).fill(['draw', 3]);
      const call = c.steps[3].commands.find(([method]) => method === 'executeBundles');
      call[1] = Array(4000).fill(call[1][0]);
    },
    /passes the limit of 10000000 commands/,
  ],
])('flaw %# is refused with its place', (damage, message) => {
  const capture = JSON.parse(TEXT);
  damage(capture);
  expect(() => parseCapture(JSON.stringify(capture), 'c')).toThrow(message);
});

test('wherever it is cut, it says so', () => {
  for (let end = 0; end < TEXT.length; end += 37)
    expect(() => parseCapture(TEXT.slice(0, end), 'c')).toThrow(/^c is truncated/);
});

test('any value anywhere gives a capture or a message', () => {
  const values = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.record({ $: fc.integer({ min: -1, max: 25 }) }));
  const property = fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 7 }), values, (way, value) => {
    const capture = JSON.parse(TEXT);
    let [parent, key] = [capture, way[0] % 2 ? 'objects' : 'steps'];
    for (const step of way.slice(1)) {
      const keys = typeof parent[key] === 'object' ? Object.keys(parent[key]) : [];
      if (keys.length > 0) [parent, key] = [parent[key], keys[step % keys.length]];
    }
    parent[key] = value;
    try {
      parseCapture(JSON.stringify(capture), 'c');
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).not.toContain('undefined');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

const FILES = ['capture.json', 'shaders/add.wgsl', `data/${JSON.parse(TEXT).data[0].sha256}.bin`];

test.each([...FILES, 'shaders', 'data'])('%s may not be a link to elsewhere', (name) => {
  const folder = written();
  renameSync(join(folder, name), join(folder, '../outside'));
  symlinkSync(join(folder, '../outside'), join(folder, name));
  expect(() => readCapture(folder)).toThrow(/is a link that leads out of the capture/);
});

test.each(FILES)('%s must be there, and be a plain file of a sound size', (name) => {
  const path = join(written(), name);
  const read = () => readCapture(path.slice(0, -name.length));
  truncateSync(path, 2 ** 29);
  expect(read).toThrow(/limit of \d+ MiB|is damaged: it has 536870912 bytes in place of 32/);
  rmSync(path);
  expect(read).toThrow(`${name} is missing. Copy or capture it again.`);
  execFileSync('mkfifo', [path]);
  expect(read).toThrow('is not a plain file');
});

test('a renamed shader is named, and a captured one is not run alone', () => {
  const folder = written();
  for (const path of ['shaders', 'shaders/add.wgsl'])
    expect(() => sourcesAt(join(folder, path))).toThrow(
      /is a shader of a capture. Name the capture's folder, \S*scene,/,
    );
  renameSync(join(folder, 'shaders/add.wgsl'), join(folder, 'shaders/plus.wgsl'));
  expect(() => readCapture(folder)).toThrow(/add.wgsl is missing, and \S*plus.wgsl is no shader .* rename it back/);
});

test('the way in which a file was saved is no edit', () => {
  const folder = written();
  for (const name of FILES.slice(0, 2)) {
    const text = readFileSync(join(folder, name), 'utf8');
    writeFileSync(join(folder, name), `\ufeff${text.replaceAll('\n', ' \r\n')}\r\n`, 'utf16le');
  }
  expect(readCapture(folder).edited).toEqual([]);
  writeFiles(folder, { 'shaders/add.wgsl': '' });
  expect(readCapture(folder).edited).toEqual(['shaders/add.wgsl']);
});

test("code in a capture's folder is no plugin, and a project's own capture.json is no capture", () => {
  const folder = writeFiles(written(), { 'package.json': {}, 'x.bench.js': '', '../own.bench.js': '' });
  const paths = (label) => sourcesAt(label).map(({ path }) => path);
  expect(paths(folder)).toEqual([join(folder, 'capture.json')]);
  expect(paths(join(folder, '..'))).toEqual([join(folder, '../own.bench.js')]);
  expect(paths(writeFiles(folder, { 'capture.json': { camera: 1 } }))).toEqual([folder]);
});

test("on a software adapter it may take a quarter of the host's memory, and on any its cache stays warm", async () => {
  const plugin = capturePlugin(captureModuleOf(join(written(), 'capture.json')));
  const plan = await makePlan([{ plugin, version: '' }], {});
  const machine = { isSoftware: true, usableMemory: 2 ** 28, host: { memoryBytes: 2 ** 34 } };
  expect(settingsOf(plan, plan.specializations[0], {}, machine)).toMatchObject({ maxMemory: 2 ** 32, hot: true });
});

test.each([
  ['%RANGE% WIDHT width 1:8:1', /add.wgsl:1: There is no override WIDHT/],
  ['%RANGE% WIDTH width 1:8', /add.wgsl:1: Write this line as/],
  ['%SET% WIDTH = 4', /add.wgsl:1: A capture .* takes no %SET%/],
])('the added line %s is a mistake', (line, message) => {
  const folder = written();
  writeFiles(folder, { 'shaders/add.wgsl': `// ${line}\n${readFileSync(join(folder, 'shaders/add.wgsl'))}` });
  expect(() => capturePlugin(captureModuleOf(join(folder, 'capture.json')))).toThrow(message);
});
