import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { primbench, scratchFolder } from '../support/cli.js';
import { amdFile, failed, HOSTILE, result, row, skipped } from '../support/results.js';
import { launchChromium } from './chromium.js';

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens the report of some results. The test fails if the page logs an error or asks for anything. */
async function open(results: object[], options = {}) {
  const cwd = scratchFolder();
  const files = results.map((_, at) => `${at}.json`);
  files.forEach((file, at) => writeFileSync(join(cwd, file), JSON.stringify(results[at])));
  expect(await primbench(['report', ...files, '--out', 'report.html'], { cwd })).toMatchObject({ exitCode: 0 });
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(join(cwd, 'report.html')).href;
  const trouble: string[] = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.url() !== url && trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const sweep = (factor = 1) =>
  ['i8', 'i16', 'i128'].flatMap((type, slowness) =>
    [16, 20, 24, 28].map((power) => {
      const time = factor * (8000 + (2 ** power * (1 + slowness)) / 250);
      return row({ type, elements: 2 ** power }, time, { items: 2 ** power, noise_timeout: power === 16 });
    }),
  );
const mixed = result([
  ...sweep(),
  skipped({ type: 'i8', elements: 2 ** 32 }),
  failed({ type: 'f32', elements: 65536 }),
]);
const column = (page, at: number) => page.locator(`tbody td:nth-child(${at})`).allTextContents();

test('it shows the machine, and a dot for each row by type and along each numeric axis', async () => {
  const page = await open([mixed]);
  expect(await page.locator('header').innerText()).toMatch(/Test GPU[^]*2\.50 TB\/s[^]*128 MiB[^]*cold cache/);
  expect(await page.locator('figure h3').allTextContents()).toEqual(['Throughput by type', 'Throughput over elements']);
  const [byType, curves] = await page.locator('figure').all();
  expect(await byType!.locator('circle').count()).toBe(12);
  expect(await byType!.locator('[aria-label="y-axis tick label"] text').allTextContents()).toEqual([
    'i8',
    'i16',
    'i128',
  ]);
  expect(await byType!.locator('[stroke-dasharray] line').count()).toBe(1);
  // On a log scale, sizes that grow by one factor are evenly spaced.
  const dots = curves!.locator('svg').first().locator('circle');
  const [a, b, c] = await dots.evaluateAll((circles) => circles.map((circle) => Number(circle.getAttribute('cx'))));
  expect(c! - b!).toBeCloseTo(b! - a!);
  await dots.last().hover({ force: true });
  await expect.poll(() => curves!.textContent()).toContain('elements: 268435456');
});

test('noise, skips and failures are marked, and a click on a count shows those rows', async () => {
  const page = await open([mixed]);
  expect(await page.locator('.failures').innerText()).toContain('wrong at index 3');
  expect(await page.locator('figure').first().locator('circle[fill="var(--card)"]').count()).toBe(3);
  await page.getByRole('button', { name: '1 skipped' }).click();
  expect(await column(page, 1)).toEqual([expect.stringContaining('needs 32 GiB')]);
});

test('the table sorts by value in both directions, and the filter narrows it and the charts', async () => {
  const page = await open([mixed]);
  const time = page.getByRole('button', { name: 'Time', exact: true });
  await time.click();
  expect((await column(page, 2))[0]).toBe('8.262 µs');
  await time.click();
  expect((await column(page, 2))[0]).toBe('3.229 ms');
  await page.getByLabel('Filter').fill('type: i16');
  await expect.poll(() => column(page, 2)).toEqual(['2.155 ms', '142.2 µs', '16.39 µs', '8.524 µs']);
  expect(await page.locator('circle').count()).toBe(8);
  await page.getByLabel('What the charts show').selectOption('time');
  expect(await page.locator('figure h3').first().textContent()).toBe('Time per call by type');
});

test("several files are overlaid, AMD's too, and their differences are named", async () => {
  const page = await open([result(sweep()), result(sweep(1.25)), amdFile([[{ type: 'i8', elements: 65536 }, 1e10]])]);
  const dots = page.locator('figure').first().locator('circle');
  const colours = await dots.evaluateAll((circles) => circles.map((circle) => getComputedStyle(circle).stroke));
  expect([colours.length, new Set(colours).size]).toEqual([25, 3]);
  expect((await column(page, 3)).filter((change) => change === '+25.0%')).toHaveLength(12);
  expect(await page.locator('details.caveat').textContent()).toContain('"Some Radeon" in 2.json');
});

test('hostile names, keys, reasons and adapters stay text', async () => {
  const rows = HOSTILE.flatMap((text) => [
    ...[1, 2].map((n) => row({ algo: text, type: text, subalgo: text + n, [text]: n })),
    failed({ text }, text),
  ]);
  const page = await open([
    result([...rows, row({ constructor: 'x', type: '__proto__' })], (c) => (c.general.gpu.name = HOSTILE[0]!)),
  ]);
  expect(await page.evaluate('window.hacked')).toBeUndefined();
  expect([await page.locator('script').count(), await page.locator('img').count()]).toEqual([2, 0]);
  expect(await page.locator('h1').textContent()).toContain(HOSTILE[0]);
  const printable = HOSTILE.filter((text) => !text.includes('\n'));
  expect(await page.locator('td .reason').allTextContents()).toEqual(expect.arrayContaining(printable));
  expect(await page.locator('figure h3').allTextContents()).toContain(`Throughput over ${HOSTILE[1]}`);
});

test('an empty, unfinished run on a software adapter says just that', async () => {
  const page = await open([result([], (c) => (Object.assign(c, { complete: false }).general.gpu.is_software = true))]);
  expect(await page.locator('.caveat').allTextContents()).toEqual([
    expect.stringContaining("a CPU's"),
    expect.stringContaining('incomplete'),
  ]);
});

test.each([
  ['light', 1400, 'rgb(255, 255, 255)'],
  ['dark', 420, 'rgb(23, 27, 34)'],
])('700 rows fit the page in %s at %i pixels', async (colorScheme, width, background) => {
  const rows = Array.from({ length: 700 }, (_, n) =>
    row({ type: `type${n % 14}`, subalgo: `variant${n % 5}`, p: Math.floor(n / 70) }, 1e5 + n),
  );
  const page = await open([result(rows)], { colorScheme, viewport: { width, height: 900 } });
  expect(await page.locator('tbody tr').count()).toBe(700);
  expect(await page.locator('.run').evaluate((card) => getComputedStyle(card).backgroundColor)).toBe(background);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
});
