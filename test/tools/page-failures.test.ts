// A history in which rows break, files are bad, and cards disagree.
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { writeFiles } from '../support/plugins.js';
import { failed, row, runOf, skipped } from '../support/results.js';
import { click, column, drawn, eventually, field, inEachBrowser, openHtml, openOutput, texts } from './page.js';

const hash = (day: number) => `c${String(day).padStart(2, '0')}fee0123456789`.padEnd(40, 'a');
const label = (day: number) => hash(day).slice(0, 7);

/** Twenty commits, with the outcomes of each day on each card. */
const nightly = (outcomesOf, cards = ['A']) =>
  Object.fromEntries(
    cards.flatMap((card) =>
      Array.from({ length: 20 }, (_, at) => [
        `runs/${card}${at}.json`,
        runOf(hash(at + 1), at + 1, outcomesOf(at + 1, card), (c) => (c.general.gpu.name = card)).result,
      ]),
    ),
  );
const openHistory = async (files, options = {}) => {
  const page = await openOutput(['report', 'runs'], files, options);
  await drawn(page);
  return page;
};

inEachBrowser(() => {
  test('failed and skipped commits are marked with their reasons, and the filter finds them', async () => {
    const page = await openHistory(
      nightly((day) => [
        row({ type: 'calm' }),
        day > 5 && day <= 15 ? failed({ type: 'mended' }, `wrong at index ${day}`) : row({ type: 'mended' }),
        day >= 18 ? failed({ type: 'broken' }, 'device lost') : row({ type: 'broken' }),
        day === 9 ? skipped({ type: 'large' }) : row({ type: 'large' }),
        failed({ type: 'never' }, 'no such entry point'),
      ]),
    );
    expect(await texts(page, 'header h3')).toEqual([
      `2 rows still failing, since ${label(18)}, ${label(1)}.`,
      '1 row failed only at earlier commits.',
    ]);
    expect(await texts(page, 'h4 .reason')).toEqual([
      `failed at ${label(18)}: device lost`,
      `failed at ${label(1)}: no such entry point`,
      `failed at ${label(6)}: wrong at index 6`,
      `skipped at ${label(9)}: needs 32 GiB`,
    ]);
    const marks = await page
      .locator('.slot')
      .evaluateAll((slots) =>
        slots.map((slot) =>
          ['failed', 'skipped'].map((status) => slot.querySelectorAll(`[aria-label^="${status} at"]`).length),
        ),
      );
    expect(marks.map(String)).toEqual(['3,0', '20,0', '10,0', '0,1', '0,0']);
    const mended = page.locator('.slot').nth(2);
    expect((await mended.locator('[aria-label=line] path').getAttribute('d'))!.match(/M/g)).toHaveLength(2);
    await mended.locator(`[aria-label="failed at ${label(11)}"]`).hover({ force: true });
    await eventually(page, '.tip').toEqual([`${label(11)}, 2026-03-11\nfailed on A, node\nwrong at index 11`]);

    await field(page).fill('is:failed');
    await eventually(page, 'h4').toHaveLength(3);
    await field(page).fill('-is:failed');
    await eventually(page, 'h4').toHaveLength(2);
    await field(page).fill('');
    await click(page, '2 still failing');
    expect([await column(page, 'Specialization'), await column(page, 'Commit')]).toEqual([
      ['scan/type: brokendevice lost', 'scan/type: neverno such entry point'],
      [`${label(18)} 2026-03-18`, `${label(1)} 2026-03-01`],
    ]);
  });

  test('files that cannot be read are named above the rest', async () => {
    const bad = { 'runs/x.json': '', 'runs/y.json': '{"context', 'runs/z.json': { results: [{ command: 'ls' }] } };
    const cwd = writeFiles(scratchFolder(), { ...nightly(() => [row({})]), ...bad });
    const { stdout, stderr } = await inProcess(['report', 'runs', '--format', 'html'], { cwd });
    const page = await openHtml(stdout);
    const causes = /x\.json is empty[^]*y\.json is truncated[^]*z\.json is a result of hyperfine/;
    expect([stderr, await page.locator('header').innerText()]).toEqual(Array(2).fill(expect.stringMatching(causes)));
    await eventually(page, 'circle').toHaveLength(20);
  });

  test('a commit and a verdict must meet in one step, and any start of a hash names its commit', async () => {
    const page = await openHistory(
      nightly((day) => [
        row({ type: 'hurt' }, day < 7 ? 1e5 : 1.3e5),
        row({ type: 'helped' }, day >= 7 && day < 14 ? 0.7e5 : 1e5),
      ]),
    );
    for (const [tab, names] of [
      ['History', 'h4'],
      ['Steps', 'td.name'],
    ]) {
      await click(page, tab);
      for (const commit of [label(7), 'c07', 'C07FEE0123', hash(7)]) {
        await field(page).fill('nothing');
        await eventually(page, names).toEqual([]);
        await field(page).fill(`commit:${commit} is:slower`);
        await eventually(page, names).toEqual(['scan/type: hurt']);
      }
    }
    expect(await texts(page, '.count')).toEqual(['1 of 2 slower', '0 of 1 faster']);
    await field(page).fill(`commit:${label(7)}f`);
    expect(await page.locator('.empty').innerText()).toContain('No row changed at the commit');
  });

  test('each card has its own label at a step, and a gradual change has one too', async () => {
    const page = await openHistory(
      nightly(
        (day, card) => [
          row({ type: 'split' }, day < 10 ? 1e5 : { A: 1.12e5, B: 0.78e5 }[card]),
          row({ type: 'tired' }, card === 'A' ? 1e5 * 1.01 ** day : 1e5),
        ],
        ['A', 'B'],
      ),
      { width: 390 },
    );
    const labels = await page.locator('.slot [aria-label=text] text').evaluateAll((all) =>
      all.map((each) => ({
        text: each.textContent,
        y: each.getBoundingClientRect().y,
        fill: getComputedStyle(each).fill,
      })),
    );
    expect(labels.map(({ text }) => text)).toEqual(['+18.4%', '-22.0%', '+12.0%']);
    expect([labels[1].y - labels[2].y > 10, labels[1].fill === labels[2].fill]).toEqual([true, false]);
    await click(page, 'Steps');
    await field(page).fill('is:gradual');
    expect(await column(page, 'Commit')).toEqual([`${label(1)} to ${label(20)}`]);
  });
});
