import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { pagesWithFigures } from '../../benchmarks/peers/figures.js';

const tracked = (...patterns: string[]) =>
  execFileSync('git', ['ls-files', '-z', ...patterns], { encoding: 'utf8' })
    .split('\0')
    .filter((path) => existsSync(path));

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub makes them from the headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page: string) {
  const targets = proseOf(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...targets].map(([, path, anchor]) => ({ page, file: path ? join(dirname(page), path) : page, anchor }));
}

test('every relative link and anchor in the Markdown files resolves', () => {
  const links = tracked('*.md').flatMap(linksOf);
  expect(links.filter(({ anchor }) => anchor)).not.toEqual([]);
  const broken = links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)));
  expect(broken).toEqual([]);
});

test('the README or CONTRIBUTING.md leads to every page of the manual', () => {
  const listed = ['README.md', 'CONTRIBUTING.md'].flatMap(linksOf).map(({ file }) => file);
  expect(tracked('docs/*.md').filter((page) => !listed.includes(join(page)))).toEqual([]);
});

test('the figures are those of the saved results, as `node benchmarks/figures.js` writes them', async () => {
  for (const [path, text] of await pagesWithFigures()) {
    expect(text).toContain('<!-- figures: ');
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
});

test("the README's worst families have the capped figures of the scoreboard", () => {
  const scoreboard = readFileSync('docs/reference/performance.md', 'utf8').split('\n');
  const worst = [...readFileSync('README.md', 'utf8').matchAll(/\| ([a-z ]+), (\d\.\d\d) +\|/g)];
  expect(worst).toHaveLength(3);
  worst.forEach(([, family, ratio], column) => {
    const cells = scoreboard.find((line) => line.startsWith(`| ${family} `))?.split('|');
    expect(cells?.[column + 2].trim().split(' ')[0]).toBe(ratio);
  });
});
