// Sums of f64 are emulated, and a pack's is worked out in integers where it can be. These hold them to exact arithmetic.
import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { seeded } from './support/elements.js';
import { testDevice } from './support/gpu.js';

const { DeviceVector, f64, u32 } = library;
const device = await testDevice();
const [doubles, words] = [Float64Array.of(0), new BigUint64Array(1)];

/** A finite number, in units of the least subnormal. */
function exact(value) {
  doubles[0] = value;
  const [bits] = new BigUint64Array(doubles.buffer);
  const [exponent, fraction] = [(bits >> 52n) & 0x7ffn, bits % 2n ** 52n];
  const size = exponent ? (fraction + 2n ** 52n) << (exponent - 1n) : fraction;
  return value < 0 ? -size : size;
}

const abs = (units) => (units < 0n ? -units : units);

/** Fractions of all ones, of few bits and of none are frequent, so carries and ties are too. */
function drawn(random, exponent, signs) {
  const any = (BigInt(random(2 ** 26)) << 26n) | BigInt(random(2 ** 26));
  const cut = BigInt(random(53));
  const fraction = [any, any, (any >> cut) << cut, 2n ** 52n - 1n, 0n][random(5)];
  words[0] = (BigInt(signs[random(signs.length)]) << 63n) | (BigInt(Math.max(0, exponent)) << 52n) | fraction;
  return new Float64Array(words.buffer)[0];
}

/** Items whose biased exponents lie up to `spread` below `top`. Some are zero, and some cancel an earlier one. */
function itemsOf(length, top, spread, random) {
  const [signs, items] = [[[0], [1], [0, 1], [0, 1]][random(4)], []];
  while (items.length < length) {
    const [kind, earlier] = [random(8), items.at(-1 - random(3)) ?? 0];
    if (kind === 0) items.push(0);
    else if (kind < 4 && signs.length > 1) items.push(-earlier * (1 - random(2) * 2 ** -random(54)));
    else items.push(drawn(random, top - random(spread + 1), signs));
  }
  return items;
}

const vectorOf = (items) => new DeviceVector(device, f64, Float64Array.from(items));

async function segmentTotals(segments, config?) {
  let end = 0;
  const offsets = new DeviceVector(device, u32, [0, ...segments.map(({ length }) => (end += length))]);
  const [input, output] = [vectorOf(segments.flat()), new DeviceVector(device, f64, segments.length)];
  const ranges = [input.begin(), input.end(), offsets.begin(), offsets.end(), output.begin()];
  library.segmentedReduce(...ranges, undefined, { config });
  return output.toArray();
}

const inTurn = (items) => items.reduce((total, item) => total + item, 0);

test("differences of near numbers are JavaScript's, however many digits cancel", async () => {
  const random = seeded(5);
  const items = Array.from({ length: 3000 }, () => {
    const top = [1023, 1 + random(2046), 2046, 1 + random(60)][random(4)];
    return itemsOf(16, top, [0, 1, 3, 34][random(4)], random).map((item) => (random(4) ? Math.abs(item) : item));
  }).flat();
  const [input, output] = [vectorOf(items), vectorOf(items)];
  library.adjacentDifference(input.begin(), input.end(), output.begin());
  const differences = await output.toArray();
  const wrong = items.findIndex((item, at) => at > 0 && !Object.is(differences[at], item - items[at - 1]));
  expect(wrong, `${items[wrong]} - ${items[wrong - 1]} is not ${differences[wrong]}`).toBe(-1);
});

test('a pack is rounded once, or else added in turn', async () => {
  const ipp = 16;
  const random = seeded(ipp);
  const packs = Array.from({ length: 6000 }, () => {
    const top = [1023, 1 + random(2046), 110 + random(50), 2046 - random(20), random(60)][random(5)];
    const items = itemsOf(ipp, top, [0, 2, 27, 28, 60, 2000][random(6)], random);
    if (random(20) === 0) items[random(ipp)] = [Infinity, -Infinity, NaN][random(3)];
    return items;
  });
  const most = 2 - 2 ** -52;
  packs.push(Array(ipp).fill(most), Array(ipp).fill(-most), [1e300, -1e300, ...Array(ipp - 2).fill(1e-300)]);
  let once = 0;
  (await segmentTotals(packs, { ipp, ppt: 1 })).forEach((total, index) => {
    const items = packs[index];
    const exponents = items
      .filter((item) => item !== 0)
      .map((item) => item && abs(exact(item)).toString(2).length - 52);
    const [least, greatest] = [Math.min(...exponents), Math.max(...exponents)];
    const isNear = items.every(Number.isFinite) && greatest >= 128 && greatest < 2032 && greatest - least <= 27;
    if (!isNear && greatest < 128 && least > 100) return;
    let expected = inTurn(items);
    if (isNear) {
      const shift = BigInt(least - 1);
      const units = items.reduce((all, item) => all + (exact(item) >> shift), 0n);
      expected = Number(units) * 2 ** -52 * 2 ** (least - 1023);
      once += Number(expected !== inTurn(items));
    }
    if (!Object.is(total, expected)) expect(total, `The sum of ${items}`).toBe(expected);
  });
  expect(once).toBeGreaterThan(100);
});

/** Holds each total to the bound of any sum in f64: half a unit in the last place of all sizes' sum, for each addition. */
function expectTotals(totals, run, { eachItem = false } = {}) {
  let [units, sizes, special, additions] = [0n, 0n, 0, -1n];
  run.forEach((item, index) => {
    if (Number.isFinite(item)) [units, sizes] = [units + exact(item), sizes + abs(exact(item))];
    else special += item;
    if (item !== 0) additions++;
    if (!eachItem && index < run.length - 1) return;
    const total = totals[eachItem ? index : 0];
    const isRight = Number.isFinite(total)
      ? special === 0 && abs(exact(total) - units) << 53n <= additions * sizes
      : Object.is(total, special);
    if (!isRight) expect.fail(`The sum of the first ${index + 1} of ${run.slice(0, 50)} is not ${total}.`);
  });
}

test.each([1, -1])(
  'items that are small beside the sum of sign %d are each rounded once, to its last place',
  async (sign) => {
    const random = seeded(7 + sign);
    const config = { bs: 64, ppt: 1, ipp: 8 };
    // Some sums lie just below or above a power of two, which the items then cross.
    for (const start of [1.5, 1 + 2 ** -19, 2 - 2 ** -19, 1 + 2 ** -9, 2 - 2 ** -9, 1.1 * 2 ** 1023, 1.3 * 2 ** -890]) {
      for (const gap of [7, 16, 30, 45]) {
        const top = exact(start).toString(2).length - 52 - gap;
        const items = [sign * start, ...itemsOf(1500, top, 30, random)];
        const [input, output] = [vectorOf(items), vectorOf(items)];
        library.inclusiveScan(input.begin(), input.end(), output.begin(), undefined, { config });
        const totals = await output.toArray();
        const wrong = items.findIndex((item, index) => {
          if (index % config.ipp === 0 || !Number.isFinite(totals[index])) return false;
          const total = exact(totals[index]);
          return abs(total - exact(totals[index - 1]) - exact(item)) << 53n > abs(total);
        });
        expect(wrong, `from ${start}, ${gap} places below`).toBe(-1);
      }
    }
  },
);

test('a scan gets the totals of many windows, and of late tiles', async () => {
  const random = seeded(6);
  const items = Array.from({ length: 9000 }, () => random(2 ** 30) - 2 ** 28);
  const [input, output] = [vectorOf(items), vectorOf(items)];
  const options = { config: { bs: 32, ppt: 1, ipp: 4, lb: 2 }, [SILENT_TILES]: 3 };
  library.inclusiveScan(input.begin(), input.end(), output.begin(), undefined, options);
  let total = 0;
  expect(await output.toArray()).toEqual(items.map((item) => (total += item)));
});

describe.each([
  ['near one another', 1023, 20],
  ['far apart', 1900, 1900],
  ['subnormal or nearly so', 30, 60],
])('the error is within that of a sum in f64, for items that are %s', (_, top, spread) => {
  const random = seeded(top);
  const runs = Array.from({ length: 300 }, (_, run) => {
    const items = itemsOf(1 + random(run % 100 === 7 ? 9000 : 40), top, spread, random);
    if (run > 250 && random(3) === 0) items[random(items.length)] = [Infinity, -Infinity, NaN][random(3)];
    return items;
  });
  const [input, output] = [vectorOf(runs.flat()), vectorOf(runs.flat())];
  const keyOfEach = runs.flatMap((run, key) => run.map(() => key));
  const keys = new DeviceVector(device, u32, keyOfEach);
  const config = { bs: 64, ppt: 1, ipp: 8 };

  test('in a scan and a reduce', async () => {
    library.inclusiveScan(input.begin(), input.end(), output.begin(), undefined, { config });
    expectTotals(await output.toArray(), runs.flat(), { eachItem: true });
    const finite = runs.slice(0, 250).flat();
    library.reduce(input.begin(), input.begin().plus(finite.length), output.begin(), undefined, { config });
    expectTotals([await output.at(0)], finite);
  });

  test('by key', async () => {
    const range = [keys.begin(), keys.end(), input.begin()];
    library.inclusiveScanByKey(...range, output.begin(), undefined, { config });
    const running = await output.toArray();
    for (const run of runs) expectTotals(running.splice(0, run.length), run, { eachItem: true });
    library.exclusiveScanByKey(...range, output.begin(), undefined, { config });
    const earlier = await output.toArray();
    for (const run of runs) expectTotals(earlier.splice(0, run.length), [0, ...run.slice(0, -1)], { eachItem: true });
    const nowhere = library.discardIterator();
    library.reduceByKey(...range, nowhere, output.begin(), nowhere, undefined, { config });
    const totals = await output.toArray();
    runs.forEach((run, index) => expectTotals([totals[index]], run));
  });

  test('by segment', async () => {
    (await segmentTotals(runs, { ipp: 2 })).forEach((total, index) => expectTotals([total], runs[index]));
  });
});
