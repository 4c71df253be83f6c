// A driver's time grows with a kernel's text. benchmarks/first-call.js measures that time.
import { DeviceVector, f32, u32 } from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { withoutDeadBranches, withoutUnused } from '../src/codegen/trim.js';
import { repeatable } from './support/calls.js';
import { mockDevice } from './support/mock-device.js';

const ITEMS = 2 ** 20;

function kernelsOf(name, type, kind, standIns, start = 0) {
  const { device, shaders } = mockDevice(kind, { standIns });
  const { call } = repeatable(name, type, (own) => new DeviceVector(device, own, ITEMS + start));
  call(device.createCommandEncoder(), ITEMS, () => start, 1000);
  return shaders.map(({ code }) => code.replace(/\/\/.*|\s/g, ''));
}

test.each([
  // The kernels, and their kilobytes without comments and spaces: of a first call, and the best.
  ['fill', u32, 1, 3, 3],
  ['reduce', u32, 1, 9, 9],
  ['inclusiveScan', u32, 1, 13, 22],
  ['selectIf', u32, 1, 14, 21],
  ['reduceByKey', u32, 1, 27, 29],
  ['sortPairs', u32, 3, 27, 52],
  ['sortPairs of indices', f32, 3, 28, 54],
])('%s stays small', (name, type, count, ...limits) => {
  for (const kind of ['hopper', 'nvidia', 'default']) {
    [true, false].forEach((standIns, at) => {
      const kernels = kernelsOf(name, type, kind, standIns);
      expect(kernels).toHaveLength(count);
      expect(kernels.join('').length, `on ${kind}`).toBeLessThanOrEqual(1000 * limits[at]);
    });
  }
});

test("a sort's pass serves every start, and has only the ranker that its device uses", () => {
  const passOn = (kind, start) => kernelsOf('sortPairs', u32, kind, false, start).at(-1);
  expect(passOn('nvidia', 1)).toBe(passOn('nvidia', 0));
  const rankers = (kind) => passOn(kind, 0).match(/(?<=fn)(guess|find)_ranks/g);
  expect([rankers('nvidia'), rankers('default')]).toEqual([['guess_ranks'], ['find_ranks']]);
});

describe('trimming', () => {
  const constants = { YES: true, NO: false, TWO: 2 };
  const folded = (code) => withoutDeadBranches(code.replaceAll('{', '{\n'), constants).replaceAll('\n', '');

  test.each([
    ['if (NO) {a}b', 'b'],
    ['if (!NO) {a} else {b}', '{a}'],
    ['if (NO && x) {a} else if (YES || x) {b} else {c}', '{b}'],
    ['if (x) {a} else if (TWO > 2u) {b}c', 'if (x) {a}c'],
    ['if (x) {a} else if (TWO * 3u - 1u == 5u) {b} else {c}', 'if (x) {a} else {b}'],
    ['if (YES && NO) {if (YES) {a} else {b}} else {c}', '{c}'],
  ])('%s comes to %s', (code, expected) => expect(folded(code)).toBe(expected));

  test.each(['YES && x', 'f() && NO', '(NO && x) || y', 'x - TWO < 1u', 'TWO >= 3u', 'NO | x', '!(x || YES || y)'])(
    'leaves %s open',
    (condition) => expect(folded(`if (${condition}) {a} else {b}`)).toBe(`if (${condition}) {a} else {b}`),
  );

  test('keeps what the entry point reaches, whatever the comments of a user hold', () => {
    const used = ['fn a() { b(); } // } c', 'fn b() { _ = B; }', 'const B = 1;', '/* /* */ fn d() {} */ fn e() {}'];
    const main = '@compute @workgroup_size(1) fn main() { a(); }';
    expect(withoutUnused([main, 'fn f() { g(); }\nfn g() {}\nvar<private> h: u32;', ...used])).toBe(
      [main, ...used].join('\n'),
    );
  });
});
