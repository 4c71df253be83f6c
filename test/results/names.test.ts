import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkMeta, compareText, idOf, nameOf, valueText } from '../../src/results/names.js';

test('a name has its keys in byte order, without algo, lvl or a default cfg', () => {
  const meta = { subalgo: 'flag', lvl: 'device', algo: 'select', cfg: 'default', Z: true, data_type: 'rocprim::half' };
  expect(nameOf(meta)).toBe('Z: true, data_type: half, subalgo: flag');
});

test('tuned parameters are in the name, but not in the id', () => {
  const meta = { algo: 'fill', type: 'i8', cfg: { ipt: 8, bs: 256, algo: 'dropped' } };
  expect(nameOf(meta)).toBe('cfg: { bs: 256, ipt: 8 }, type: i8');
  expect(idOf(meta)).toBe('fill/type: i8');
});

test.each([
  [4294967296, '4294967296'],
  [0.1 + 0.2, '0.3'],
  [-1 / 3, '-0.333333'],
  [0.0001, '0.0001'],
  [0.00001234, '1.234e-05'],
  [999999.5, '1e+06'],
  [2 ** 64, '1.84467e+19'],
])('the number %s prints as %s', (value, text) => {
  expect(valueText(value)).toBe(text);
});

test('text sorts as its UTF-8 bytes do', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'B', 'é', '\uffee', '😀', '😁'), maxLength: 4 });
  const agrees = (a, b) => Math.sign(compareText(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b));
  fc.assert(fc.property(text, text, agrees), { seed: 1, numRuns: 1000 });
});

const cycle: Record<string, unknown> = {};
cycle.self = cycle;

test.each([
  [NaN, '"key" is NaN'],
  [1n, '"key" is a bigint'],
  [undefined, '"key" is undefined'],
  [[1], '"key" is an array'],
  [{ inner: new Map() }, '"key.inner" is an instance of Map'],
  [cycle, '"key.self" contains itself'],
])('meta that JSON cannot hold is refused by its key (%#)', (key, message) => {
  expect(() => checkMeta({ algo: 'a', key })).toThrow(message);
});

test('meta needs an algo, and is stored with sorted keys', () => {
  expect(() => checkMeta({ type: 'i8' })).toThrow('"algo"');
  expect(JSON.stringify(checkMeta({ z: { b: 1, a: 2 }, algo: 'a' }))).toBe('{"algo":"a","z":{"a":2,"b":1}}');
});
