import { execaSync } from 'execa';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, firefox, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { ALL_CASES } from '../../primitives/test/support/all-cases.js';
import { PREFERENCES } from '../../src/host/runtimes/web/programs/firefox.js';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { writeFiles } from '../support/plugins.js';
import { failed, result, row, skipped } from '../support/results.js';
import { launchChromium } from './chromium.js';

const LAUNCHERS = {
  chromium: () => launchChromium(),
  // This channel drives a stock Firefox, through WebDriver BiDi. Playwright 1.66 sends a command that Firefox 157 lacks.
  firefox: (isDark: boolean) =>
    firefox.launch({
      channel: 'moz-firefox',
      executablePath: execaSync('which', ['firefox']).stdout,
      // It does not pass a page's colour scheme on, so a dark page needs a Firefox of its own.
      firefoxUserPrefs: { ...PREFERENCES, 'ui.systemUsesDarkTheme': Number(isDark) },
    }),
};
const browsers: Record<string, Promise<Browser>> = {};
afterAll(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())));

let browser = 'chromium';

/** Defines the same tests for each browser. Firefox is slow to drive, so it is among all cases only. */
export const inEachBrowser = (define: () => void) =>
  describe.each(ALL_CASES ? Object.keys(LAUNCHERS) : ['chromium'])('in %s', (name) => {
    beforeAll(() => void (browser = name));
    define();
  });

/** Opens a page. The test fails if it logs an error or asks for anything. */
export async function openHtml(html: string, { hash = '', width = 1400, height = 2400, colorScheme = 'light' } = {}) {
  const url = pathToFileURL(join(writeFiles(scratchFolder(), { 'page.html': html }), 'page.html')).href;
  const launched = await (browsers[`${browser} ${colorScheme}`] ??= LAUNCHERS[browser](colorScheme === 'dark'));
  const page = await launched.newPage({ viewport: { width, height }, colorScheme });
  const trouble: string[] = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url + hash);
  return page;
}

/** Runs a command among some files, and opens the page that it prints. */
export async function openOutput(command: string[], files: Record<string, object>, options = {}) {
  const cwd = writeFiles(scratchFolder(), files);
  const { stdout, stderr } = await inProcess([...command, '--format', 'html'], { cwd });
  expect(stderr).toBe('');
  return openHtml(stdout, options);
}

/** The report of some results, as `0.json`, `1.json` and so on. */
export function openReport(results: object[], options = {}) {
  const files = Object.fromEntries(results.map((each, at) => [`${at}.json`, each]));
  return openOutput(['report', ...Object.keys(files)], files, options);
}

export const click = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
export const field = (page: Page) => page.getByRole('combobox', { name: 'Filter', exact: true });
export const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();
export const column = (page: Page, title: string) => texts(page, `td[data-title="${title}"]`);
export const eventually = (page: Page, selector: string) =>
  expect.poll(() => texts(page, selector), { timeout: 10_000 });
export const coloursOf = (page: Page, selector: string) =>
  page.locator(selector).evaluateAll((marks) => marks.map((mark) => getComputedStyle(mark).stroke));

/** Playwright's own click would scroll the page first. */
export async function clickField(page: Page) {
  const { x, y } = (await field(page).boundingBox())!;
  await page.mouse.click(x + 20, y + 10);
}

/** Waits until every chart in the page has been drawn. */
export const drawn = (page: Page) => eventually(page, '.slot:empty').toEqual([]);

export async function expectInert(page: Page) {
  expect(await page.evaluate('window.hacked')).toBeUndefined();
  expect([await page.locator('script').count(), await page.locator('img, a').count()]).toEqual([2, 0]);
  expect(await page.locator('header, main').allInnerTexts()).not.toContainEqual(expect.stringContaining('\u202e'));
}

export const sweep = (factorOf: (type: string) => number = () => 1) =>
  ['i8', 'i16', 'i128'].flatMap((type, slowness) =>
    [16, 20, 24, 28].map((power) => {
      const time = factorOf(type) * (8000 + (2 ** power * (1 + slowness)) / 250);
      return row({ type, elements: 2 ** power }, time, { items: 2 ** power, noise_timeout: power === 16 });
    }),
  );

export const mixed = result([
  ...sweep(),
  skipped({ type: 'i8', elements: 2 ** 32 }),
  failed({ type: 'f32', elements: 65536 }),
]);

export const many = result(
  Array.from({ length: 700 }, (_, n) =>
    row({ type: `type${n % 14}`, subalgo: `variant${Math.floor(n / 14) % 5}`, p: Math.floor(n / 70) }, 1e5 + n, {
      verified: false,
    }),
  ),
);
