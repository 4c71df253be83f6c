import { expect, test } from 'vitest';
import { pluginFiles, repository, rowsFile } from '../support/ab.js';
import { primbench } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { amdFile, failed, HOSTILE, profiled, result, row } from '../support/results.js';
import {
  click,
  clickField,
  coloursOf,
  column,
  drawn,
  eventually,
  expectInert,
  field,
  inEachBrowser,
  many,
  openHtml,
  openOutput,
  openReport,
  sweep,
  texts,
} from './page.js';

const base = result(['a', 'b', 'c', 'd', 'e'].map((type) => row({ type })));
const next = result([
  ...[row({ type: 'a' }), row({ type: 'b' }, 125e3), row({ type: 'c' }, 200e3, { items: 2 ** 26 })],
  ...[row({ type: 'd' }, 1e5, { noise_timeout: true }), failed({ type: 'e' }), row({ type: 'f' })],
]);

inEachBrowser(() => {
  test('the page compares two files: a line and a dot for each pair, either way round', async () => {
    const page = await openReport([base, next]);
    const lines = async () =>
      await Promise.all(['Verdict', '0.json', '1.json', 'Change per item'].map((title) => column(page, title)));
    expect(await lines()).toEqual([
      ['lost', 'slower', 'unsure', 'same', 'faster', 'added'],
      ['', '100.0 µs', '100.0 µs', '100.0 µs', '100.0 µs0.005960 ns an item', ''],
      ['', '125.0 µs', '100.0 µs', '100.0 µs', '200.0 µs0.002980 ns an item', ''],
      ['', '+25.0%', '0.0%', '0.0%', '-50.0%', ''],
    ]);
    expect(await column(page, 'Note')).toEqual(['failed', '', 'noisy', '', 'item counts differ', '']);
    expect(await texts(page, '.outcome h2')).toEqual(['11.1% less time per item in 1.json than in 0.json']);
    const places = await page
      .locator('circle')
      .evaluateAll((dots) => dots.map((dot) => Number(dot.getAttribute('cx'))));
    const [same, slower, unsure, faster] = places as [number, number, number, number];
    expect([unsure, (slower - same) / (same - faster)]).toEqual([same, expect.closeTo(Math.log(1.25) / Math.log(2))]);

    await click(page, '1 slower');
    expect(await column(page, 'Specialization')).toEqual(['scan/type: b']);
    await page.getByLabel('Which files are compared').selectOption('0.json against 1.json');
    await page.reload();
    expect([await column(page, 'Specialization'), await column(page, 'Change per item')]).toEqual([
      ['scan/type: c'],
      ['+100%'],
    ]);
    await click(page, 'Table');
    expect(await column(page, 'File')).toEqual(['0.json', '1.json']);
  });

  test("a file's count selects the rows of that file alone", async () => {
    const page = await openReport([result(sweep()), result(sweep())]);
    await page.locator('.run').last().getByRole('button', { name: '3 noisy' }).click();
    expect(await field(page).inputValue()).toBe('file:1.json is:noisy');
    expect(await column(page, 'File')).toEqual(Array(3).fill('1.json'));
  });

  test("several files are overlaid, AMD's too, and their differences are named", async () => {
    const files = [result(sweep()), result(sweep(() => 1.25)), amdFile([[{ type: 'i8', elements: 65536 }, 1e10]])];
    const page = await openReport(files);
    expect(await column(page, 'Change per item')).toEqual(Array(12).fill('+25.0%'));
    expect(await texts(page, 'option')).toEqual(['1.json against 0.json', '2.json against 0.json']);
    expect(await page.locator('header details.caveat').textContent()).toContain('"Some Radeon" in 2.json');
    await click(page, 'Charts');
    await drawn(page);
    const colours = await coloursOf(page, 'figure:first-of-type circle');
    expect([colours.length, new Set(colours).size]).toEqual([25, 3]);
  });

  test('files in which nothing pairs are still shown, with the reason', async () => {
    const page = await openReport([base, result([row({ n: 1 })])]);
    expect([await texts(page, '.tabs button'), await texts(page, '.caveat')]).toEqual([
      ['Charts', 'Table'],
      [expect.stringContaining('1.json is not compared with 0.json. No rows pair')],
    ]);
  });

  test('typing at the pairs keeps them in place while the chart above them changes', async () => {
    const page = await openReport([many, many], { height: 800 });
    await page.locator('.list').evaluate((list) => scrollBy(0, list.getBoundingClientRect().top - 200));
    await clickField(page);
    await page.keyboard.type('variant3 type:type1');
    await expect.poll(() => page.locator('circle').count()).toBe(10);
    expect(Math.abs((await page.locator('.list').boundingBox())!.y - 200)).toBeLessThan(2);
  });

  test('compare gives the page with its outcome, and hostile text stays text in it', async () => {
    const side = (time, last) => result([...HOSTILE.map((text) => row({ algo: text, [text]: text }, time)), last]);
    const name = '<img src=x>.json';
    const files = { [name]: side(1e5, row({})), 'new.json': side(2e5, failed({}, HOSTILE[0])) };
    const page = await openOutput(['compare', name, 'new.json'], files, { width: 390 });
    expect(await texts(page, '.outcome h2')).toEqual([`Failed. 100% more time per item in new.json than in ${name}`]);
    expect(await texts(page, '.reason')).toEqual([HOSTILE[0]]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
    await page.locator('circle').first().hover({ force: true });
    await eventually(page, '.tip').toEqual([expect.stringContaining('slower: +100% per item')]);
    await page.mouse.down();
    await page.mouse.up();
    await eventually(page, 'output').toEqual(['1 of 7 rows']);
    await expectInert(page);
  });

  test('ab gives the page too, and keeps its exit code', async () => {
    const cwd = await repository(pluginFiles({ same: 1, up: 1 }));
    writeFiles(cwd, { 'rows.ts': rowsFile({ same: 1, up: 2 }) });
    const { stdout, exitCode } = await primbench(['ab', 'index.ts', '--format', 'html'], { cwd });
    const page = await openHtml(stdout);
    expect([exitCode, await column(page, 'Verdict')]).toEqual([1, ['slower', 'same']]);
    expect(await page.locator('.outcome').innerText()).toMatch(/^Failed\.[^]*HEAD[^]*in turns/);
    const watching = await primbench(['ab', 'index.ts', '--format', 'html', '--watch'], { cwd });
    expect([watching.exitCode, watching.stderr]).toEqual([2, expect.stringContaining('Leave one out')]);

    writeFiles(cwd, { 'rows.ts': rowsFile({ same: 'wrong', up: 'wrong' }) });
    const broken = await openHtml((await primbench(['ab', 'index.ts', '--format', 'html'], { cwd })).stdout);
    expect(await texts(broken, '.outcome h2')).toEqual([expect.stringMatching(/^Failed\. No times of/)]);
  });

  test('a pair opens to its change by kernel, and a row to its kernels', async () => {
    const page = await openReport(
      [
        { '<i>scan-a': 100, 'sum-b': 50 },
        { '<i>scan-a': 100, 'sum-c': 300 },
      ].map((times) => result([profiled(times)])),
    );
    const lines = async () => (await texts(page, '.kernels > :is(span, b):not(.title)')).filter(Boolean).join(' | ');
    await eventually(page, 'td.name small').toEqual([
      'Most of the change is in sum-cccccc. The code differs in sum-cccccc.',
    ]);
    await page.getByLabel('Details').first().click();
    await expect
      .poll(lines)
      .toMatch(/^sum-cccccc \| \+250.0 µs \| \+500% \| 50.00 µs \| 300.0 µs \| 1 \| changed \| <i>scan-aaaaaa/);
    await click(page, 'Table');
    await page.getByLabel('Details').first().click();
    await expect.poll(lines).toMatch(/^<i>scan-aaaaaa \| 100.0 µs \| 66.7% \| 1 \| 64 \| 3.000 ms \| sum-bbbbbb/);
  });
});
