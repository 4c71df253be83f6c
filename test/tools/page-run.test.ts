import { expect, test } from 'vitest';
import { failed, HOSTILE, result, row } from '../support/results.js';
import {
  click,
  coloursOf,
  column,
  drawn,
  eventually,
  expectInert,
  inEachBrowser,
  many,
  mixed,
  openReport,
  texts,
} from './page.js';

const Y_LABELS = '[aria-label="y-axis tick label"] text';

const variants = (amount: number) =>
  result(Array.from({ length: 2 * amount }, (_, n) => row({ subalgo: `v${n >> 1}`, p: n % 2 })));

inEachBrowser(() => {
  test('the page shows the machine, and a dot for each row by type and along each axis', async () => {
    const page = await openReport([mixed]);
    await drawn(page);
    expect(await page.locator('header').innerText()).toMatch(
      /Test GPU[^]*node[^]*2\.50 TB\/s[^]*128 MiB[^]*cold cache/,
    );
    expect(await texts(page, 'figure h3')).toEqual(['Throughput by type', 'Throughput over elements']);
    const [byType, curves] = await page.locator('figure').all();
    expect(await byType!.locator('circle').count()).toBe(12);
    expect(await byType!.locator(Y_LABELS).allTextContents()).toEqual(['i8', 'i16', 'i128']);
    expect(await byType!.locator('[stroke-dasharray] line').count()).toBe(1);
    // On a log scale, sizes that grow by one factor are evenly spaced.
    const dots = curves!.locator('svg').first().locator('circle');
    const [a, b, c] = await dots.evaluateAll((circles) => circles.map((circle) => Number(circle.getAttribute('cx'))));
    expect(c! - b!).toBeCloseTo(b! - a!);
    await dots.nth(2).hover({ force: true });
    await expect.poll(() => curves!.textContent()).toContain('elements: 268435456');
  });

  test('noise, skips and failures are marked and explained, and a click on a count shows those rows', async () => {
    const page = await openReport([mixed]);
    await drawn(page);
    expect(await page.locator('.failures').innerText()).toContain('wrong at index 3');
    expect(await page.locator('figure').first().locator('[fill="var(--card)"] circle').count()).toBe(3);
    await click(page, '1 skipped');
    expect(await column(page, 'Specialization')).toEqual([expect.stringContaining('needs 32 GiB')]);
    const fonts = await page
      .locator('.reason')
      .evaluateAll((all) => all.map((each) => getComputedStyle(each).fontFamily));
    expect(fonts).toEqual(Array(2).fill(expect.stringMatching(/monospace$/)));
    await page.getByText('What the marks mean').click();
    expect(await page.locator('.glossary').innerText()).toMatch(
      /failed\nIt threw[^]*skipped\nIt could not[^]*noisy\nIts batches/,
    );
  });

  test('a row with no bytes has no throughput, in a chart or in the table', async () => {
    const none = { bytes_per_second: 0, percent_of_copy: 0 };
    const page = await openReport([
      result([row({ type: 'a' }), row({ type: 'b' }, 1e5, none), row({ algo: 'wait' }, 1e5, none)]),
    ]);
    await drawn(page);
    expect(await texts(page, 'figure h3')).toEqual(['Throughput by type', 'Items per second by type']);
    expect(await texts(page, Y_LABELS)).toEqual(['a', 'wait']);
    expect(await texts(page, '.absent')).toEqual([
      expect.stringContaining('no bytes: 1 row'),
      expect.stringContaining('their items'),
    ]);
    await click(page, 'Table');
    expect(await column(page, 'Throughput')).toEqual(['1.34 TB/s', '', '']);
  });

  test('sizes read as they are typed, and long types stay whole', async () => {
    const types = ['a', 'b'].map((end) => `custom_aggregate<particle_state<f32,f32>,${end}>`);
    const page = await openReport([
      result(types.flatMap((type) => [2 ** 16, 2 ** 20].map((size) => row({ type, size })))),
    ]);
    await drawn(page);
    const [byType, curves] = await page.locator('figure').all();
    expect(await byType!.locator(Y_LABELS).allTextContents()).toEqual(types);
    expect(await byType!.locator('.entry').allTextContents()).toEqual(['64 KiB', '1 MiB', 'copy ceiling']);
    const ticks = curves!.locator('svg').first().locator('[aria-label="x-axis tick label"] text');
    expect(await ticks.allTextContents()).toEqual(['64 KiB', '1 MiB']);
  });

  test('twenty variants have twenty colours, and the filter leaves each its own', async () => {
    const page = await openReport([variants(20)]);
    await drawn(page);
    const colours = await coloursOf(page, '[aria-label=line] path');
    expect(new Set(colours).size).toBe(20);
    await page.goto(`${page.url()}#filter=subalgo:v12`);
    await expect.poll(() => coloursOf(page, '[aria-label=line] path')).toEqual([colours[12]]);
  });

  test('with several files, a colour is a file in every chart', async () => {
    const page = await openReport([variants(2), variants(2)], { hash: '#tab=charts' });
    await drawn(page);
    const files = await page
      .locator('.run .swatch')
      .evaluateAll((all) => all.map((each) => getComputedStyle(each).backgroundColor));
    expect(await coloursOf(page, '[aria-label=line] path')).toEqual([...files, ...files]);
    expect([...new Set(await coloursOf(page, 'circle'))]).toEqual(files);
  });

  test("the page shows the runtime, a roofline, counters and a row's profile", async () => {
    const own = (share: number) => ({
      flops: 1,
      flops_per_second: share * 5e13,
      flops_ceiling: 5e13,
      percent_of_roofline: 100 * share,
      bytes_per_second: 5e11,
      counters: { hits: { value: share * 2e9, unit: 'rays/s' } },
      passes: [
        { label: 'count', time_ns: 25e3 },
        { label: 'scatter', time_ns: 75e3 },
      ],
    });
    const rows = [row({ type: 'a' }, 1e5, own(1)), row({ type: 'b' }, 1e5, own(0.1))];
    const page = await openReport([
      result(rows, ({ general }) => (general.runtime = { name: 'firefox', version: '157' })),
    ]);
    await drawn(page);
    expect(await page.locator('header').innerText()).toContain('firefox 157');
    // The row that reaches the compute ceiling lies on the flat of the roof.
    const roofline = page.locator('svg[aria-label=Roofline]');
    const flat = (await roofline.locator('[aria-label=line] path').getAttribute('d'))!.split(',').at(-1);
    const [top, lower] = await roofline
      .locator('circle')
      .evaluateAll((dots) => dots.map((dot) => Number(dot.getAttribute('cy'))));
    expect([top, lower! > top!]).toEqual([expect.closeTo(Number(flat), 1), true]);
    await page.getByLabel('What the charts show').selectOption('hits');
    await eventually(page, '[aria-label="x-axis tick label"] text').toContain('2 G rays/s');

    await click(page, 'Table');
    expect([await column(page, 'Compute'), await column(page, 'hits')]).toEqual([
      ['50.0 TFLOP/s', '5.00 TFLOP/s'],
      ['2.00 G rays/s', '200 M rays/s'],
    ]);
    await page.getByLabel('Details').first().click();
    await page.reload();
    expect(await texts(page, '.profile > :is(span, b)')).toEqual([
      'count',
      '25.00 µs',
      '25.0%',
      'scatter',
      '75.00 µs',
      '75.0%',
    ]);
  });

  test('hostile names, keys, reasons, counters, passes and adapters stay text', async () => {
    const own = (text) => ({ counters: { [text]: { value: 1, unit: text } }, passes: [{ label: text, time_ns: 1 }] });
    const rows = HOSTILE.flatMap((text) => [
      ...[1, 2].map((n) => row({ algo: text, type: text, subalgo: text + n, [text]: n }, 1e5, own(text))),
      failed({ text }, text),
    ]);
    const odd = row({ constructor: 'x', type: '__proto__' });
    const page = await openReport([result([...rows, odd], (c) => (c.general.gpu.name = HOSTILE[0]!))], {
      height: 9000,
    });
    await drawn(page);
    await expectInert(page);
    expect(await page.locator('h1').textContent()).toContain(HOSTILE[0]);
    expect(await texts(page, 'figure h3')).toContain(`Throughput over ${HOSTILE[1]}`);
    await click(page, 'Table');
    expect(await texts(page, 'td .reason')).toEqual(
      expect.arrayContaining(HOSTILE.filter((text) => !text.includes('\n'))),
    );
    await page.locator('tr', { hasText: '<img' }).getByLabel('Details').first().click();
    await page.reload();
    expect(await texts(page, '.profile span')).toEqual([HOSTILE[1]]);
    await expectInert(page);
  });

  test('an empty, unfinished run on a software adapter says just that', async () => {
    const page = await openReport([
      result([], (c) => (Object.assign(c, { complete: false }).general.gpu.is_software = true)),
    ]);
    expect(await texts(page, '.caveat')).toEqual([
      expect.stringContaining("a CPU's"),
      expect.stringContaining('incomplete'),
    ]);
  });

  test('a table that is wider than the window keeps its names in sight', async () => {
    const counters = Object.fromEntries([...'abcdefgh'].map((name) => [name, { value: 1, unit: 'rays/s' }]));
    const page = await openReport([result([row({}, 1e5, { counters })])], { width: 800, hash: '#tab=table' });
    const lefts = () =>
      Promise.all(['td.name', 'td:last-child'].map(async (cell) => (await page.locator(cell).boundingBox())!.x));
    const [name, last] = await lefts();
    await page.locator('.rows').evaluate((rows) => rows.scrollTo(2000, 0));
    expect([last! > 800, await lefts()]).toEqual([true, [name, expect.toSatisfy((x) => x < 800)]]);
  });

  test.each([
    ['light', 1400, 'rgb(255, 255, 255)'],
    ['dark', 390, 'rgb(23, 27, 34)'],
  ])(
    '700 rows fit the page in %s at %i pixels, with their names, marks and units',
    async (colorScheme, width, background) => {
      const page = await openReport([many], { colorScheme, width, height: 900 });
      expect(await page.locator('.run').evaluate((card) => getComputedStyle(card).backgroundColor)).toBe(background);
      await page.locator('circle').first().waitFor();
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
      await click(page, 'Table');
      const whole = await page
        .locator('td')
        .evaluateAll(
          (cells) =>
            cells.filter(
              (cell) => cell.getBoundingClientRect().right <= innerWidth && cell.scrollWidth <= cell.clientWidth + 1,
            ).length,
        );
      expect(whole).toBe(await page.locator('td').count());
      expect(await page.locator('td .badge.unverified').first().isVisible()).toBe(true);
      const scrolled = async () => (
        await page.locator('.more').evaluate((more) => more.scrollIntoView()),
        page.locator('tbody tr').count()
      );
      await expect.poll(scrolled).toBe(700);
    },
  );
});
