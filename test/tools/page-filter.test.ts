import { expect, test } from 'vitest';
import { failed, HOSTILE, result, row, skipped } from '../support/results.js';
import {
  click,
  clickField,
  column,
  eventually,
  expectInert,
  field,
  inEachBrowser,
  many,
  mixed,
  openReport,
  texts,
} from './page.js';

const TIMES = 'td[data-title=Time]';

inEachBrowser(() => {
  test('the tab, filter, sort and metric outlive a reload, and Back undoes them one by one', async () => {
    const page = await openReport([mixed]);
    await page.getByLabel('What the charts show').selectOption('time');
    await click(page, 'Table');
    await field(page).pressSequentially('type: i16');
    await field(page).press('Enter');
    await click(page, 'Time');
    await click(page, 'Time');
    expect(await page.evaluate('location.hash')).toBe('#tab=table&filter=type%3A+i16&metric=time&sort=-time');
    await page.reload();
    const slowestFirst = ['2.155 ms', '142.2 µs', '16.39 µs', '8.524 µs'];
    expect([await field(page).inputValue(), await texts(page, TIMES)]).toEqual(['type: i16', slowestFirst]);

    await page.evaluate('history.back()');
    await eventually(page, TIMES).toEqual(slowestFirst.toReversed());
    await page.evaluate('history.go(-2)');
    await eventually(page, 'output').toEqual(['14 of 14 rows']);
    expect([await field(page).inputValue(), (await texts(page, TIMES)).length]).toEqual(['', 14]);
    await page.evaluate('history.back()');
    await eventually(page, 'figure h3').toEqual(['Time per call by type', 'Time per call over elements']);
  });

  test('the filter suggests keys and values, narrows the charts, and says why nothing matches', async () => {
    const page = await openReport([mixed]);
    await field(page).pressSequentially('ty');
    expect(await texts(page, '[role=option]')).toEqual(['type:']);
    for (const key of ['ArrowDown', 'Enter']) await field(page).press(key);
    expect(await texts(page, '[role=option] span')).toEqual(['type:f32', 'type:i8', 'type:i16', 'type:i128']);
    await page.getByRole('option', { name: 'type:i16' }).click();
    expect(await field(page).inputValue()).toBe('type:i16 ');
    await expect.poll(() => page.locator('circle').count()).toBe(8);
    await field(page).pressSequentially('is:failed');
    expect(await page.locator('.empty').innerText()).toContain('“type:i16” and “is:failed” each match some rows');
  });

  test.each([1400, 390])('typing at the table keeps it in place, at %i pixels', async (width) => {
    const page = await openReport([many], { width, height: 800, hash: '#tab=table' });
    await page.evaluate('scrollTo(0, 2000)');
    await clickField(page);
    for (const text of ['variant3', ' nothing']) {
      await page.keyboard.type(text);
      const [nav, list] = await Promise.all(['nav', '.list'].map((selector) => page.locator(selector).boundingBox()));
      expect([nav!.y, list!.y - nav!.height].map((offset) => Math.abs(offset) < 1.5)).toEqual([true, true]);
    }
  });

  test('hostile text stays text in the address', async () => {
    const printable = [...HOSTILE.filter((text) => !text.includes('\n')), '100% a&b=c#d+e'];
    const hash = `#${new URLSearchParams(['filter', 'sort', 'metric', 'pair', 'row'].map((key) => [key, HOSTILE[1]!]))}&tab=%E0%A4%A`;
    const page = await openReport([result(printable.map((text) => row({ text })))], { hash });
    expect(await field(page).inputValue()).toBe(HOSTILE[1]);
    await click(page, 'Table');
    for (const text of printable) {
      await field(page).fill(`scan/text: ${text}`);
      await page.reload();
      expect(await column(page, 'Specialization')).toEqual([`scan/text: ${text}`]);
    }
    await field(page).fill(`text:"${HOSTILE[0]}!"`);
    expect(await page.locator('.empty').innerText()).toContain(`${HOSTILE[0]}!`);
    await field(page).fill('text:');
    expect(await texts(page, '[role=option] span')).toContain(`text:${HOSTILE[1]}`);
    await expectInert(page);
  });

  test('the filter takes what the page shows', async () => {
    const slow = { gpu_clock: { percent_of_top: 80, repeated_batches: 0 } };
    const wanted = row({ algo: 'fill', data_type: 'i32', probability: '0.50', size: 65536 }, 1e5, slow);
    const other = row({ algo: 'fill_2', data_type: 'i8', flag_type: 'i32', probability: '0.05', size: 2 ** 20 });
    const page = await openReport([result([wanted, other])], { hash: '#tab=table' });
    for (const filter of ['probability:0.5', wanted.id, 'algo:fill', 'size:64KiB', 'type:i32', 'is:low clock']) {
      await field(page).fill(filter);
      expect(await column(page, 'Specialization'), filter).toEqual([wanted.id]);
    }
  });

  test('a term finds the same rows in every tab', async () => {
    const sides = {
      broke: [row, failed],
      mended: [failed, row],
      hopeless: [failed, failed],
      unchecked: [row, (meta) => row(meta, 1e5, { verified: false })],
      gone: [row, undefined],
      large: [skipped, skipped],
      small: Array(2).fill((meta) => row(meta, 1e5, { size: 65536 })),
    };
    const side = (at) => result(Object.entries(sides).flatMap(([algo, makers]) => makers[at]?.({ algo }) ?? []));
    const page = await openReport([side(0), side(1)]);
    const algorithms = () =>
      page
        .locator('td .algo, section h2')
        .evaluateAll((all) => [...new Set(all.map((each) => each.firstChild.data.replace('/', '')))].sort().join(' '));
    for (const tab of ['Comparison', 'Charts', 'Table']) {
      await click(page, tab);
      for (const [filter, expected] of Object.entries({
        'is:lost': 'broke gone unchecked',
        'is:failed': 'broke hopeless mended',
        'is:failed file:1.json': 'broke hopeless',
        'is:missing': 'gone',
        'size:128MiB': 'broke gone hopeless large mended unchecked',
        'size:64KiB is:measured': 'small',
      })) {
        await field(page).fill(filter);
        await expect.poll(algorithms, { message: `${filter} in ${tab}` }).toBe(expected);
      }
    }
  });
});
