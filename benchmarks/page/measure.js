// How quick the HTML page is in Chromium: node benchmarks/page/measure.js [FOLDER to keep the pages in]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { max, median } from 'simple-statistics';
import { builtInRows, primbench, writeHistory, writeRun } from './samples.js';

const TYPED = 'select type:i32 probability:0.5';
/** Fast typing, and pauses after which a keystroke meets the charts as they are drawn. */
const GAPS_MS = [60, 60, 160, 60, 190, 60, 230, 300];

const kept = process.argv[2];
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), 'primbench-page-'));
mkdirSync(folder, { recursive: true });
const at = (name) => join(folder, name);
const browser = await chromium.launch({
  executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
});

/** Opens a page, and gives the time until its first chart or row has been painted. */
async function open(name, tab) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
  await page.addInitScript(() => {
    const afterPaint = (task) => requestAnimationFrame(() => setTimeout(task));
    const { promise, resolve: done } = Promise.withResolvers();
    const look = () =>
      document.querySelector('.slot svg, tbody tr')
        ? afterPaint(() => done(performance.now()))
        : requestAnimationFrame(look);
    look();
    Object.assign(window, { opened: promise, delays: [] });
    // The event's own time is that of the press, so a wait behind other work counts.
    addEventListener('keydown', ({ timeStamp }) => afterPaint(() => window.delays.push(performance.now() - timeStamp)));
  });
  await page.goto(`${pathToFileURL(at(name))}#tab=${tab}`);
  return { page, openMs: await page.evaluate('opened') };
}

async function measure(name, tab) {
  const { page, openMs } = await open(name, tab);
  await page.getByLabel('Filter').focus();
  await page.waitForTimeout(1500);
  for (const [index, key] of [...TYPED, ...Array(TYPED.length).fill('Backspace')].entries()) {
    await page.keyboard.press(key);
    await page.waitForTimeout(GAPS_MS[index % GAPS_MS.length]);
  }
  const [delays, shown] = [await page.evaluate('delays'), await page.locator('output').textContent()];
  await page.close();
  const [middle, worst] = [median(delays), max(delays)].map(Math.round);
  const megabytes = Number((statSync(at(name)).size / 1e6).toFixed(1));
  return { tab, shown, megabytes, 'opens, ms': Math.round(openMs), 'median key, ms': middle, 'worst key, ms': worst };
}

try {
  const rows = builtInRows(1050);
  writeRun(at('before.json'), rows, () => 1);
  writeRun(at('after.json'), rows, ({ index }) => (index % 10 === 0 ? 1.08 : 1));
  primbench('report', at('before.json'), at('after.json'), '--out', at('two.html'));
  const planted = writeHistory(at('nightly'), rows, 200);
  const start = performance.now();
  primbench('report', at('nightly'), '--out', at('history.html'));
  const secs = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`200 runs of ${rows.length} rows, with ${planted} steps planted: report took ${secs} s.`);

  const results = [];
  for (const tab of ['comparison', 'charts', 'table']) results.push(await measure('two.html', tab));
  for (const tab of ['history', 'steps']) results.push(await measure('history.html', tab));
  console.table(results);
} finally {
  await browser.close();
  if (!kept) rmSync(folder, { recursive: true });
}
