import * as library from '@primbench/primitives';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'node:util';
import { describe, expect, test } from 'vitest';
import { plainDevice } from './support/devices.js';
import { freshAdapter } from './support/gpu.js';

const AsyncFunction = (async () => {}).constructor;
const PAGES = ['README.md', ...readdirSync('primitives/docs').map((name) => `docs/${name}`)];

const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, code]) => code).join('');

const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(PAGES.filter((name) => name.endsWith('.md')))('%s', (name) => {
  const path = join('primitives', name);
  const page = readFileSync(path, 'utf8');

  // A page's `js` blocks are one program, which is given a `device` unless it requests its own.
  test.runIf(blocksOf(page, 'js'))('has examples that give what their comments and its `text` blocks say', async () => {
    const program = blocksOf(page, 'js')
      .replaceAll(/^import (\{[^}]*\}) from '@primbench\/primitives';/gm, 'const $1 = library;')
      .replaceAll(/^(.*); \/\/ => (.*)$/gm, 'expect($1).toEqual($2);');
    let printed = '';
    const scope = {
      library,
      expect,
      // What a page has without asking for more.
      device: await plainDevice(),
      navigator: { gpu: { requestAdapter: freshAdapter } },
      console: { log: (...values) => (printed += `${format(...values)}\n`) },
    };
    expect.assertions(blocksOf(page, 'js').split('// =>').length);
    await new AsyncFunction(...Object.keys(scope), `{\n${program}}`)(...Object.values(scope));
    expect(printed).toBe(blocksOf(page, 'text'));
  });

  test('links only to what the package holds', () => {
    const isPacked = (link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(path), file) : path;
      if (!/^primitives.(README|LICENSE|docs)/.test(target) || !existsSync(target)) return false;
      return !anchor || anchorsOf(readFileSync(target, 'utf8')).includes(anchor);
    };
    const links = [...page.matchAll(/\]\((?!https:)([^)\s]+)\)/g)].map(([, link]) => link);
    expect(links.filter((link) => !isPacked(link))).toEqual([]);
  });
});
