import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { KiB, MiB, range } from '../../src/index.js';
import { applyOverrides, parseAxisOverride } from '../../src/plan/axis-override.js';
import { parseSize, parseSizes } from '../../src/plan/parse-values.js';

const blanks = fc.constantFrom('', ' ', '  ');
const gibberish = fc.string({ unit: fc.constantFrom(...'0129.,:^e-+[]= nMiBk'), maxLength: 10 });

/** Whatever is typed gives a sound value or a usage error, and never another exception. */
function soundOrRefused(parse, isSound) {
  return fc.property(gibberish, (text) => {
    let values;
    try {
      values = parse(text);
    } catch (error) {
      return error instanceof UsageError;
    }
    return values.length > 0 && values.every(isSound);
  });
}

describe('a size', () => {
  it.each(['134217728', '128MiB', '128 mib', ' 0.125GiB ', '2^27', '2^7 MiB', '134217728 B', '1.34217728e8'])(
    'is 128 MiB when typed as "%s"',
    (text) => expect(parseSize(text, '--size')).toBe(128 * MiB),
  );

  it('is decimal in kB, MB and GB', () => {
    expect(['1kB', '100MB', '1.1 gb'].map((text) => parseSize(text, '--size'))).toEqual([1e3, 1e8, 1.1e9]);
  });

  it.each(['', '0', '-1', '1.5', 'NaN', 'Infinity', '12abc', '128M', 'MiB', '0x10', '1,024', '2^99', '1 2'])(
    'is refused as "%s", with the flag and what it takes',
    (text) => expect(() => parseSizes(text)).toThrow(/^--size takes .*128MiB/),
  );

  it('is its amount times its unit, in any letter case and spacing', () => {
    const units = Object.entries({ B: 1, kB: 1e3, MB: 1e6, GB: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 });
    const spelled = fc
      .constantFrom(...units)
      .chain(([unit, bytes]) => fc.tuple(fc.mixedCase(fc.constant(unit)), fc.constant(bytes)));
    const property = fc.property(
      fc.integer({ min: 1, max: 99_999 }),
      blanks,
      spelled,
      (amount, blank, [unit, bytes]) => {
        expect(parseSize(`${amount}${blank}${unit}`, '--size')).toBe(amount * bytes);
      },
    );
    fc.assert(property, { seed: 3 });
  });

  it('can be a list, a range or powers of two', () => {
    expect(parseSizes('[1KiB, 4 KiB, 1024]')).toEqual([KiB, 4 * KiB]);
    expect(parseSizes('[1MiB:3MiB:1MiB]')).toEqual([MiB, 2 * MiB, 3 * MiB]);
    expect(parseSizes('[pow2]=[10:20:10]')).toEqual([KiB, MiB]);
    expect(() => parseSizes('1KiB,2KiB')).toThrow('[1KiB,2KiB]');
    expect(() => parseSizes('[1MiB:1GiB]')).toThrow('1,000,000');
  });

  it('is sound or refused, whatever is typed', () => {
    fc.assert(
      soundOrRefused(parseSizes, (size) => Number.isSafeInteger(size) && size > 0),
      { seed: 4, numRuns: 2000 },
    );
  });
});

describe('an axis of numbers', () => {
  const valuesOf = (text) =>
    applyOverrides({ axes: [{ name: 'n', values: [7] }], filters: [] }, [parseAxisOverride(text)]).axes[0].values;

  it.each([
    ['n=20', [20]],
    ['N{io} = 2^20', [MiB]],
    ['n=[1e6, -0.5]', [1e6, -0.5]],
    ['n=[2:8:3]', [2, 5, 8]],
    ['n[pow2]=[4:6]', [16, 32, 64]],
    ['n{ct}[POW2]=10', [1024]],
    ['n=[1,1,2]', [1, 2]],
  ])('reads %s', (text, values) => expect(valuesOf(text)).toEqual(values));

  it.each([
    ['n', 'NAME=VALUE'],
    ['n=', 'empty value'],
    ['n=1,2', '[1,2]'],
    ['n=[1,2', 'closing'],
    ['n=12abc', 'takes numbers'],
    ['n=[5:1]', 'is empty'],
    ['n=[1:5:0]', 'stride above zero'],
    ['n=[1:2:3:4]', 'start:end:stride'],
    ['n[log]=1', 'only [pow2]'],
    ['n[pow2]=1048576', '0 to 63'],
  ])('refuses %s', (text, message) => expect(() => valuesOf(text)).toThrow(message));

  it('reads back any list that is printed', () => {
    const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
    const property = fc.property(fc.uniqueArray(number, { minLength: 1 }), blanks, (values, blank) => {
      expect(valuesOf(`n=[${values.join(`${blank},${blank}`)}]`)).toEqual(values);
    });
    fc.assert(property, { seed: 5 });
  });

  it('reads a range as range() gives it', () => {
    const property = fc.property(
      fc.integer({ min: -99, max: 99 }),
      fc.nat(200),
      fc.integer({ min: 1, max: 40 }),
      (start, span, tenths) => {
        expect(valuesOf(`n=[${start}:${start + span}:${tenths / 10}]`)).toEqual(
          range(start, start + span, tenths / 10),
        );
      },
    );
    fc.assert(property, { seed: 6 });
  });

  it('is sound or refused, whatever is typed', () => {
    fc.assert(
      soundOrRefused((text) => valuesOf(`n=${text}`), Number.isFinite),
      { seed: 7, numRuns: 2000 },
    );
  });
});
