// The page under a pointer, a keyboard and the Back button.
import { expect, test } from 'vitest';
import { result, row, runOf } from '../support/results.js';
import {
  click,
  column,
  drawn,
  eventually,
  field,
  inEachBrowser,
  many,
  mixed,
  openOutput,
  openReport,
  sweep,
  texts,
} from './page.js';

const focused = (page, selector) => page.evaluate((wanted) => document.activeElement.matches(wanted), selector);
const placeOf = (page) =>
  page.evaluate(() => [scrollY, document.querySelector('.rows')?.scrollTop ?? 0].map(Math.round));

async function tabTo(page, selector) {
  for (let presses = 0; presses < 30 && !(await focused(page, selector)); presses++) await page.keyboard.press('Tab');
  expect(await focused(page, selector)).toBe(true);
}

/** As WCAG has it, for colours in any notation. */
function leastContrast(rings) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (colour) => {
    Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ratios = rings.map((ring) => luminance(getComputedStyle(ring).stroke) / luminance(getComputedStyle(ring).fill));
  return Math.min(...ratios);
}

inEachBrowser(() => {
  test('every tip is whole on a phone, wherever its point is', async () => {
    const wordy = [1, 2, 3].map((p) => row({ algo: 'wordy', p, note: 'unbroken'.repeat(12) }, 1e5 * p));
    const page = await openReport([result([...sweep(), ...wordy])], { width: 390, height: 500 });
    const screen = (await page.locator('html').boundingBox())!.width;
    const expectWhole = async () => {
      const { x, y, width, height } = (await page.locator('.tip').boundingBox())!;
      expect([x, y, screen - x - width, 500 - y - height].filter((room) => room < 0)).toEqual([]);
    };
    for (const slot of await page.locator('.slot').all()) {
      await slot.scrollIntoViewIfNeeded();
      await slot.locator('circle').last().hover({ force: true });
      await expectWhole();
      for (const key of ['Home', 'End']) {
        await slot.locator('.chart').press(key);
        await expectWhole();
      }
    }
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
  });

  test('the keys reach every point of a chart, and Enter picks one', async () => {
    const page = await openReport([result(sweep()), result(sweep(() => 1.2))]);
    await tabTo(page, '.chart');
    const seen = new Set<string>();
    for (let at = 0; at < 12; at++) {
      seen.add(await page.getByRole('tooltip').innerText());
      await page.keyboard.press('ArrowRight');
    }
    expect(seen.size).toBe(12);
    await page.keyboard.press('Enter');
    expect([await texts(page, 'output'), await focused(page, '.list')]).toEqual([['1 of 12 rows'], true]);
  });

  test('the pair picker keeps the focus from key to key', async () => {
    const page = await openReport([1, 1.1, 1.2, 1.3].map((factor) => result(sweep(() => factor))));
    await tabTo(page, 'select');
    for (const change of ['+20.0%', '+30.0%']) {
      await page.keyboard.press('ArrowDown');
      expect([(await column(page, 'Change per item'))[0], await focused(page, 'select')]).toEqual([change, true]);
    }
  });

  test.each([1280, 390])(
    'at %i pixels, Shift+Tab keeps its row in sight, and a sort starts at the top',
    async (width) => {
      const page = await openReport([many], { width, height: 700, hash: '#tab=table' });
      await page.getByLabel('Details').nth(35).press('Enter');
      for (let at = 0; at < 25; at++) {
        await page.keyboard.press('Shift+Tab');
        const isInSight = () => {
          const { x, y } = document.activeElement.getBoundingClientRect();
          return document.elementFromPoint(x + 2, y + 1) === document.activeElement;
        };
        expect(await page.evaluate(isInSight), `after ${at}`).toBe(true);
      }
      for (const direction of ['ascending', 'descending']) {
        await click(page, 'Time');
        const first = (await page.locator('tbody tr').first().boundingBox())!;
        expect([first.y > 0, first.y < 700, (await placeOf(page))[1]], direction).toEqual([true, true, 0]);
      }
    },
  );

  test('hollow dots stand out in dark mode', async () => {
    const noisy = [0, 1, 2, 3].flatMap((p) =>
      [...'abcdefgh'].map((subalgo) => row({ subalgo, p }, 1e5, { noise_timeout: true })),
    );
    const page = await openReport([result(noisy)], { colorScheme: 'dark' });
    await drawn(page);
    const rings = page.locator('[fill="var(--card)"] circle');
    expect([await rings.count(), await rings.evaluateAll(leastContrast)]).toEqual([
      64,
      expect.toSatisfy((ratio) => ratio > 3),
    ]);
  });

  const rows = many.specializations.slice(0, 150).map((each) => ({ kind: 'row', ...each }));
  const history = Object.fromEntries([1, 2].map((day) => [`runs/${day}.json`, runOf(`c${day}`, day, rows).result]));
  test.each([
    ['a table', 1280, '#tab=table', 'Charts', ['report', 'a.json']],
    ["a phone's table", 390, '#tab=table', 'Charts', ['report', 'a.json']],
    ['a history', 1280, '', 'Steps', ['report', 'runs']],
  ])('Back and a reload return to the place in %s', async (_, width, hash, otherTab, command) => {
    const page = await openOutput(command, { 'a.json': many, ...history }, { width, height: 700, hash });
    const scrolled = async () => {
      await page.evaluate(() => [window, document.querySelector('.rows')].forEach((each) => each?.scrollBy(0, 900)));
      return Math.max(...(await placeOf(page)));
    };
    await expect.poll(scrolled).toBeGreaterThan(5000);
    const place = await placeOf(page);
    await page.getByRole('button', { name: otherTab }).dispatchEvent('click');
    await page.evaluate('history.back()');
    await expect.poll(() => placeOf(page)).toEqual(place);
    await page.reload();
    await expect.poll(() => placeOf(page)).toEqual(place);
  });

  test('the counts follow the filter, and a click on one narrows it further', async () => {
    const page = await openReport([mixed, mixed]);
    await field(page).fill('type:i8');
    const counts = ['4 of 12 measured', '0 unverified', '1 of 3 noisy', '1 skipped', '0 of 1 failed'];
    expect(await texts(page, '.run:first-child .count')).toEqual(counts);
    expect(await texts(page, '.outcome .count')).toContain('3 of 9 same');
    for (const name of ['1 of 3 noisy', '0 of 1 skipped']) await page.getByRole('button', { name }).first().click();
    expect(await field(page).inputValue()).toBe('type:i8 file:0.json is:skipped');
    await eventually(page, 'output').toEqual(['1 of 28 rows']);
  });
});
