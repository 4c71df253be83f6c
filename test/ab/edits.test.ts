import { decode } from 'fast-png';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatComparison } from '../../dist/src/analysis/report/formats.js';
import { abJson } from '../support/ab.js';
import { EDITS, expectEditsToldApart } from '../support/edits.js';

test('ab loses each row whose edit changes its output, and no other', async () => {
  const comparison = await expectEditsToldApart(['--allow-missing']);
  const differenceOf = (edit) => comparison.lost.find(({ id }) => id.endsWith(edit)).outputs.differences[0];
  expect(differenceOf('integer in a struct')).toEqual({
    resource: 'output',
    message: 'output differs in 1 of 4096 items. The first, [9].id, was 1000000 and is 1000001.',
    items: 4096,
    differing: 1,
    first: { at: '[9].id', base: '1000000', new: '1000001' },
  });
  expect(differenceOf('dropped step').message).toBe('result was written, and is not any more.');
  expect(differenceOf('forgotten clear').message).toMatch(/^After the second call, list.count differs/);

  const { pictures } = differenceOf('swapped channel');
  const corner = (path) => [...decode(readFileSync(path)).data.slice(0, 4)];
  expect(Object.values(pictures).map(corner)).toEqual([
    [0, 0, expect.closeTo(128, -0.5), 255],
    [expect.closeTo(128, -0.5), 0, 0, 255],
    [255, 0, 0, 255],
  ]);

  const [table, markdown, page] = await Promise.all(
    ['table', 'markdown', 'html'].map((format) => formatComparison(comparison, format)),
  );
  expect(table.trim().split('\n').at(-1)).toMatch(
    /^Failed: .* 20 lost\..* Outputs: 20 changed, 18 unchanged, 2 not compared\.$/,
  );
  for (const text of [table, markdown, page]) {
    expect(text).toContain(differenceOf('last pixel').message);
    expect(text).toContain('Left out, as it differs between two set-ups of the same code: output.');
  }
  expect(markdown).toContain(pictures.difference);
  expect(page).toContain(readFileSync(pictures.difference, 'base64'));
});

test('--tolerance lets floats differ by more, and --allow-change lets any output differ', async () => {
  const flags = ['--filter', 'last (float|integer)', '--tolerance', '0.01', '--allow-change'];
  const { exitCode, rows } = await abJson([...EDITS, ...flags]);
  expect(Object.fromEntries(rows.map(({ id, outputs }) => [id, outputs.state]))).toEqual({
    'wrong/edit: last float': 'same',
    'wrong/edit: last integer': 'changed',
  });
  expect(exitCode).toBe(0);
});
