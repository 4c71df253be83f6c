import { expect, test } from 'vitest';
import { historyOf } from '../../src/analysis/history/index.js';
import { normals } from '../support/normals.js';
import { HOSTILE, row, runOf } from '../support/results.js';
import {
  click,
  coloursOf,
  column,
  drawn,
  eventually,
  expectInert,
  field,
  inEachBrowser,
  openHtml,
  openOutput,
  texts,
} from './page.js';

// The built one, which finds the page's script.
const { formatHistory } = await import('../../dist/src/analysis/report/formats.js');

const hash = (n: number) => String(n).repeat(40);
const STEP = '[aria-label^="Step at"]';

const nightly = Object.fromEntries(
  [1, 2, 3, 4, 5, 6, 7, 8].flatMap((day) =>
    ['node', 'chrome'].map((name) => {
      const rows = [row({ type: 'calm' }), row({ type: 'hit' }, name === 'chrome' && day >= 5 ? 130e3 : 100e3)];
      return [
        `runs/${name}-${day}.json`,
        runOf(hash(day), day, rows, (c) => (c.general.runtime = { name, version: '' })).result,
      ];
    }),
  ),
);

inEachBrowser(() => {
  test('the page draws each row by commit, with a line for each runtime and a mark at the step', async () => {
    const page = await openOutput(['report', 'runs'], nightly);
    await drawn(page);
    expect(await texts(page, 'h2, h4')).toEqual([
      '1 step at 1 commit: 1 slower, 0 faster.',
      'scan/type: hit',
      'scan/type: calm',
    ]);
    const colours = await coloursOf(page, '.slot [aria-label=line] path');
    expect([colours.length, new Set(colours).size, await page.locator('.slot circle').count()]).toEqual([4, 2, 32]);
    expect(await page.locator(STEP).getAttribute('aria-label')).toBe('Step at 5555555');
    expect(await texts(page, '.slot [aria-label=text]')).toEqual(['+30.0%']);
    await field(page).fill('runtime:node');
    await expect.poll(() => page.locator('.slot circle').count()).toBe(16);
    expect(await page.locator(STEP).count()).toBe(0);
    await field(page).fill('');

    await page.locator('.pickable').hover();
    await eventually(page, '.tip').toEqual([expect.stringContaining('1 slower')]);
    await page.mouse.down();
    await page.mouse.up();
    expect(await field(page).inputValue()).toBe('commit:5555555');
    expect(await texts(page, 'tbody td')).toEqual([
      'scan/type: hit',
      'slower',
      '5555555 2026-03-05',
      'Test GPU, chrome',
      '100.0 µs',
      '130.0 µs',
      '+30.0%',
    ]);
    await page.getByLabel('Details').click();
    expect(await page.locator(`.detail ${STEP}`).count()).toBe(1);
  });

  test('hostile rows, cards, commits and subjects stay text', async () => {
    const runs = [1, 2, 3, 4].map((day) =>
      runOf(
        day === 2 ? HOSTILE[1] : hash(day),
        day,
        HOSTILE.map((text) => row({ text }, day < 3 ? 1e5 : 2e5)),
        (c) => (c.general.gpu.name = HOSTILE[0]!),
      ),
    );
    const log = [{ hash: hash(3), date: '2026-03-03T00:00:00Z', subject: HOSTILE[1]! }];
    const page = await openHtml(await formatHistory(historyOf(HOSTILE[0]!, runs, log, 2), 'html'), { width: 390 });
    await drawn(page);
    expect(await texts(page, 'h4')).toContain(`scan/text: ${HOSTILE[1]}`);
    await expectInert(page);
    await click(page, 'Steps');
    expect(await column(page, 'Commit')).toEqual(Array(6).fill(`3333333 2026-03-03${HOSTILE[1]}`));
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
    await expectInert(page);
  });

  test('200 runs of 700 rows give a page under 10 MB, which draws more rows as it is scrolled', async () => {
    const normal = normals(1);
    const rows = Array.from({ length: 700 }, (_, n) =>
      row({ data_type: 'custom<f64,f64>', subalgo: 'predicated_flag', n }),
    );
    const runs = Array.from({ length: 200 }, (_, at) => {
      const noisy = rows.map((each) => ({
        ...each,
        items_per_second: each.items_per_second * Math.exp(0.005 * normal()),
      }));
      return runOf(String(at).padEnd(40, 'a'), 1, noisy);
    });
    const html = await formatHistory(historyOf('runs', runs, [], 2), 'html');
    expect(Buffer.byteLength(html)).toBeLessThan(10e6);
    const page = await openHtml(html, { height: 900 });
    expect(await texts(page, 'h2, output')).toEqual(['No row stepped.', '700 of 700 curves']);
    const scrolled = async () => (await page.keyboard.press('End'), page.locator('.slot svg').count());
    await expect.poll(scrolled).toBeGreaterThan(50);
  });
});
