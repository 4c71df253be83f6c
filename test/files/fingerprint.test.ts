import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compare } from '../../src/analysis/compare/index.js';
import { merge } from '../../src/analysis/compare/merge.js';
import { fingerprintsOf } from '../../src/host/discovery/fingerprint.js';
import { keptRows } from '../../src/host/run/resume.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { failed, result, row, run } from '../support/results.js';

const PLUGIN = {
  'package.json': { primbench: './src/index.ts' },
  'src/index.ts': `
    import { readFileSync } from 'node:fs';
    import { definePlugin } from 'primbench';
    import size from 'dep';
    import code from './imported.wgsl';
    import table from './table.json';
    export default definePlugin([code, table, size, readFileSync(new URL('../read.wgsl', import.meta.url))]);
    export const load = (name) => [new URL('model.bin', import.meta.url), new URL(\`./\${name}.json\`, import.meta.url)];
    export const later = (name) => [import('./lazy.js'), import('absent'), import(\`./data/\${name}\`)];`,
  'src/lazy.ts': 'export const path = (name) => `kernels/${name}.wgsl`;\n',
  'src/imported.wgsl': 'const a = 1;\nconst b = 2;\n',
  'src/table.json': [1],
  'src/kernels/computed.wgsl': 'const c = 3;',
  'src/model.bin': 'weights',
  'read.wgsl': 'const d = 4;',
  'node_modules/dep/package.json': { name: 'dep', version: '1.0.0' },
  'node_modules/dep/index.js': 'module.exports = 1;',
};

async function fingerprint(files, kind = 'package', entry = '') {
  const source = { kind, path: join(writeFiles(scratchFolder(), files), entry) };
  return (await fingerprintsOf({ plugins: [{ name: 'p' }], sourcesByName: new Map([['p', source]]) })).get('p');
}

describe('a fingerprint', () => {
  it('changes with each file that the plugin runs, and with the version of a dependency', async () => {
    const edits = [
      {},
      { 'src/index.ts': `${PLUGIN['src/index.ts']} run();` },
      { 'src/lazy.ts': `${PLUGIN['src/lazy.ts']} run();` },
      { 'src/table.json': [2] },
      { 'src/model.bin': 'other weights' },
      ...['src/imported.wgsl', 'src/kernels/computed.wgsl', 'read.wgsl'].map((path) => ({ [path]: 'const e = 5;' })),
      { 'node_modules/dep/package.json': { name: 'dep', version: '1.0.1' } },
    ];
    const all = await Promise.all(edits.map((edit) => fingerprint({ ...PLUGIN, ...edit })));
    expect(new Set(all).size).toBe(edits.length);
  });

  it('stays in another folder, with other line ends, and beside other files', async () => {
    const onWindows = (path) => [path, `\ufeff${PLUGIN[path].replaceAll('\n', '\r\n')}`];
    const saved = Object.fromEntries(['src/index.ts', 'src/imported.wgsl'].map(onWindows));
    const others = {
      'src/unused.ts': 'run();',
      'src/data/results.json': {},
      'src/results.json': {},
      'README.md': 'Hello',
    };
    expect(await fingerprint({ ...PLUGIN, ...saved, ...others })).toBe(await fingerprint(PLUGIN));
  });

  it('of built code follows its imports', async () => {
    const built = (part) =>
      fingerprint({ 'a.js': 'import {\n  b\n} from "./b.js";\n', 'b.js': part }, 'built-in', 'a.js');
    const [first, again, edited] = await Promise.all(['1', '1', '2'].map(built));
    expect([again === first, edited === first]).toEqual([true, false]);
  });
});

describe('rows of two fingerprints', () => {
  const of = (fingerprint) => (context) => {
    context.settings.verify = true;
    if (fingerprint) context.plugins[0].fingerprint = fingerprint;
  };
  const refusal = /fingerprint of the code of the plugin test is "a" in .* but "b"/;

  it('are not resumed, unless the file has none, or no row of the plugin', () => {
    const resume = (outcome, before) =>
      keptRows(result([outcome], of(before)), 'r.json', result([], of('b')).context, [row({ n: 1 })]);
    expect(() => resume(row({ n: 1 }), 'a')).toThrow(refusal);
    expect([resume(row({ n: 1 }), 'b'), resume(row({ n: 1 })), resume(failed({ n: 1 }), 'a')]).toMatchObject([
      [{ id: 'scan/n: 1' }],
      [{ id: 'scan/n: 1' }],
      [],
    ]);
  });

  it('are not merged, even beside a part that has none', () => {
    const parts = (...prints) => prints.map((print, n) => run(`${n}.json`, [row({ n })], of(print)));
    expect(() => merge(parts(undefined, 'a', 'b'))).toThrow(refusal);
    expect(merge(parts('a', 'a', undefined)).result.context.plugins).toMatchObject([{ fingerprint: 'a' }]);
  });

  it('are compared, but are not repeats', () => {
    const side = (...prints) => ({ label: '', runs: prints.map((print) => run(print, [row({ n: 1 })], of(print))) });
    expect(compare(side('a', 'a'), side('b', 'b'), { thresholdPercent: 2 }).passed).toBe(true);
    expect(() => compare(side('a', 'a'), side('a', 'b'), { thresholdPercent: 2 })).toThrow(refusal);
  });
});
