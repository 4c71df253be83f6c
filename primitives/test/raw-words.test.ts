// WGSL has no half, f64 or wide integers. A user's text on them gives the right value, or the call refuses it.
import {
  DeviceVector,
  discardIterator,
  f32,
  f64,
  fill,
  half,
  HostVector,
  i128,
  i16,
  i32,
  i64,
  i8,
  inclusiveScan,
  lessThan,
  maximum,
  minimum,
  nonZero,
  plus,
  predicateIterator,
  reduce,
  selectIf,
  struct,
  sum,
  transform,
  transformIterator,
  tuple,
  u128,
  u16,
  u32,
  u64,
  u8,
  unique,
  zipIterator,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { checkedFunction } from '../src/elements/user-wgsl/index.js';
import { expectSame, onDevice, randomVector, seeded } from './support/elements.js';
import { testDevice } from './support/gpu.js';

const device = await testDevice();
const RAW = [half, f64, i64, u64, i128, u128];
const vector = (type, contents) => new DeviceVector(device, type, contents);

async function mapped(type, values, operator) {
  const [input, output] = [vector(type, values), vector(operator.result ?? type, values.length)];
  transform(input.begin(), input.end(), output.begin(), operator);
  return output.toArray();
}

describe('the right value', () => {
  test.each(RAW)('of comparisons and arithmetic on $name', async (type) => {
    const random = seeded(28);
    const [a, b] = [randomVector(type, 200, random), randomVector(type, 200, random)];
    const edges = [0, -0, 1, -2, 3, 2 ** 32 - 1, NaN, Infinity].map((value) => type.convert(value));
    edges.forEach((x, i) => edges.forEach((y, j) => [a.set(8 * i + j, x), b.set(8 * i + j, y)]));
    const number = (value) => type.convert(value);
    const tests = {
      'x.f0 == x.f1': (p, q) => p === q,
      'x.f0 != x.f1': (p, q) => p !== q,
      'p < q': (p, q) => p < q,
      'p > q': (p, q) => p > q,
      'p <= q': (p, q) => p <= q,
      'p>=q && !(p > 0)': (p, q) => p >= q && !(p > 0),
      '3 <= (p) /* > */': (p) => 3 <= p,
      'p == 0u': (p) => p === number(0),
      'p + 1 > limit': (p) => type.add(p, number(1)) > 3,
    };
    const sums = {
      'p + q + 1': (p, q) => type.add(type.add(p, q), number(1)),
      'p - 2': (p) => type.add(p, number(-2)),
      '3 - p * q': (p, q) => type.subtract(number(3), type.multiply(p, q)),
      '-p * 2': (p) => type.multiply(number(-p), number(2)),
      r: (p, q) => type.subtract(type.multiply(type.add(p, q), q), number(1)),
      'select(7, p, p > 2)': (p) => (p > 2 ? p : number(7)),
    };
    const result = tuple(...Object.keys(tests).map(() => u32), ...Object.keys(sums).map(() => type));
    const fields = [...Object.keys(tests).map((text) => `u32(${text})`), ...Object.keys(sums)];
    const wgsl = `let p = x.f0; var q: ${type.wgsl.type}; q = x.f1; var r = p; r += q; r *= q; r -= 1; return ${result.wgsl.type}(${fields});`;
    const first = zipIterator(onDevice(device, a).begin(), onDevice(device, b).begin());
    const output = vector(result, a.length);
    transform(first, first.plus(a.length), output.begin(), { wgsl, result, constants: { limit: [type, 3] } });
    const functions = Object.values({ ...tests, ...sums });
    const expected = a.toArray().map((p, index) => functions.map((host) => host(p, b.at(index))));
    expectSame(await output.read(), new HostVector(result, expected), { bitwise: false });
  });

  test('of literals that no word holds', async () => {
    expect(await mapped(i64, [5n, -1n], 'x + 9007199254740993')).toEqual([9007199254740998n, 9007199254740992n]);
    expect(await mapped(f64, [1.5], 'x + -1e-1')).toEqual([1.4]);
    expect(await mapped(u64, [2n ** 32n + 7n], 'x & 0x100000001')).toEqual([2n ** 32n + 1n]);
    expect(() => checkedFunction({ wgsl: 'x > -1', inputs: { x: u64 } })).toThrow('u64 holds the integers from 0');
  });

  test('in a predicate, an equality, a combiner and an assignment', async () => {
    const [halves, count] = [vector(half, [1.5, -2, 0, -0, 3]), vector(u32, 2)];
    selectIf(halves.begin(), halves.end(), discardIterator(), count.begin(), 'x > 0');
    unique(halves.begin(), halves.end(), discardIterator(), count.begin().plus(1), { equal: 'a == b' });
    expect(await count.toArray()).toEqual([2, 4]);

    const longs = vector(i64, [2n ** 32n - 1n, 1n, -5n]);
    reduce(longs.begin(), longs.end(), longs.begin(), { wgsl: 'a + b', identity: 0 });
    expect(await longs.at(0)).toBe(2n ** 32n - 5n);

    const wgsl = `var y = x; y.next = x.n + 1; y.rough = ${half.wgsl.convert(f32, '0.5')}; return y;`;
    const counted = vector(struct({ n: u64, next: u64, rough: half }, { assign: { wgsl, host: (x) => x } }), 1);
    fill(counted.begin(), counted.end(), 5);
    expect(await counted.at(0)).toEqual({ n: 5n, next: 6n, rough: 0.5 });
  });

  test('by way of the conversions and the bitcast that a refusal advises', async () => {
    const doubled = f64.wgsl.convert(f32, `${f32.wgsl.convert(f64, 'x')} * 2`);
    expect(await mapped(f64, [1.5], doubled)).toEqual([3]);
    expect(await mapped(u64, [5n], 'bitcast<vec2u>(bitcast<vec2u>(x) + 1)')).toEqual([2n ** 32n + 6n]);
  });

  test.each([i8, u8, i16, u16])('of $name, which is computed in 32 bits and wraps as a result', async (type) => {
    const items = randomVector(type, 64, seeded(3));
    const input = onDevice(device, items);
    const result = tuple(type, u32);
    const wgsl = `${result.wgsl.type}(x * 3 + 100, u32(x * 3 + 100 > 127))`;
    const pairs = transformIterator(input.begin(), { wgsl, result });
    const output = vector(tuple(f32, u32), 64);
    transform(pairs, pairs.plus(64), output.begin());
    const expected = items.toArray().map((x) => [type.convert(x * 3 + 100), Number(x * 3 + 100 > 127)]);
    expect(await output.toArray()).toEqual(expected);
  });
});

describe('a refusal', () => {
  const helpers = `
    struct my_Box { held: WORDS, n: u32 }
    alias my_Words = WORDS;
    var<private> my_kept: WORDS;
    fn my_twice(v: WORDS) -> WORDS { return my_sum(v, v); }
    fn my_sum(p: WORDS, q: WORDS) -> WORDS { return p + q; }
    fn my_same(v: WORDS) -> WORDS { return v; }
    fn my_put(to: ptr<function, WORDS>, v: WORDS) { *to = v; }
    fn my_keep(v: WORDS) { my_kept = v; }`;

  // Each text, and the part of it that is blamed.
  const TEXTS = [
    ['x / k', 'x / k'],
    ['x * n', 'x * n'],
    ['var list = array(x, k); list[min(n, 1)] *= k; return x;', 'list[min(n, 1)] *= k'],
    ['x + n', 'x + n'],
    ['(x + 1) % 2', '(x + 1) % 2'],
    ['max(x, k)', 'max(x, k)'],
    ['abs(x)', 'abs(x)'],
    ['let f = f32(x); return x;', 'f32(x)'],
    ['let f = vec2<f32>(x); return x;', 'vec2<f32>(x)'],
    ['s.inner.f1 / 2', 's.inner.f1 / 2'],
    ['let y = s; let z = y.inner; return z.f1 / 2;', 'z.f1 / 2'],
    ['var y = s; y.inner.f1 = WORDS(n); return x;', 'WORDS(n)'],
    ['var y = x; y /= 2; return y;', 'y /= 2'],
    ['var y = x; y++; return y;', 'y++'],
    ['var y = WORDS(); for (var i = 0; i < 2; i++) { let z = y / 2; y = x; } return x;', 'y / 2'],
    ['for (var x = 0u; x < 2u; x++) { } { let x = 1; } return x / 2;', 'x / 2'],
    ['switch x { default { } } return x;', 'switch x'],
    ['select(x, k, n > 0) / 2', 'select(x, k, n > 0) / 2'],
    ['select(x, WORDS(n), n > 0)', 'select(x, WORDS(n), n > 0)'],
    ['array<WORDS, 2>(x, k)[n] / 2', 'array<WORDS, 2>(x, k)[n] / 2'],
    ['var list: array<WORDS, 2>; list[1] = x; return list[n] / 2;', 'list[n] / 2'],
    ['var y = x; let p = &y; return *p / 2;', '*p / 2'],
    ['ADD(x, k) / 2', 'ADD(x, k) / 2'],
    ['ADD(x, WORDS(n))', 'ADD(x, WORDS(n))'],
    ['my_twice(x)', 'p + q'],
    ['my_same(x) / 2', 'my_same(x) / 2'],
    ['my_Box(x, 1u).held / 2', 'my_Box(x, 1u).held / 2'],
    ['var y: WORDS; my_put(&y, x); return y / 2;', 'y / 2'],
    ['my_keep(x); return my_kept / 2;', 'my_kept / 2'],
    ['WORDS(n)', 'WORDS(n)'],
    ['my_Words(n)', 'my_Words(n)'],
    ['WORDS(n & 0xffu)', 'WORDS(n & 0xffu)'],
    ['bitcast<WORDS>(x) / 2', 'bitcast<WORDS>(x) / 2'],
    ['if (n > 0) { return my_same(WORDS(n)); } return x;', 'my_same(WORDS(n))'],
    ['x /* * */ /\r\n 2 // halved', 'x / 2'],
  ];

  test.each(RAW)('names $name, the text and the helper', (type) => {
    const spelled = (text) => text.replaceAll('WORDS', type.wgsl.type).replaceAll('ADD', type.wgsl.add);
    const inputs = { x: type, k: type, n: u32, s: struct({ id: i32, inner: tuple(u8, type) }) };
    for (const [wgsl, blamed] of TEXTS.map((pair) => pair.map(spelled))) {
      const check = () => checkedFunction({ wgsl, helpers: spelled(helpers), inputs, result: type });
      expect(check, wgsl).toThrow(`WGSL has no ${type.name}, so "${blamed}" would`);
      expect(check, wgsl).toThrow(`${type.name}.wgsl.`);
    }
  });

  test.each([
    [half, 'x == 0x3c00u', undefined],
    [half, 'x < 31744', undefined],
    [half, 'x + 1u', half],
    [half, 'select(x < 2, x > 2, (x & 0x8000u) != 0u)', undefined],
    [u64, 'let s = x + x; return vec2u(s.x, s.y + u32(s.x < x.x));', u64],
    [i64, 'any(x > vec2u())', undefined],
    [f64, 'all(x == x)', undefined],
    [half, 'x', u32],
    [half, 'u32(x)', u32],
    [half, 'vec2u(x, 0u)', u64],
    [u32, 'x + 1u', half],
    [u32, 'vec2u(x, 0u) * 2', u64],
    [i64, 'x', f64],
    [i64, 'x << vec2u(1u)', i64],
    [f32, `${half.wgsl.convert(f32, 'x')} * 2`, u32],
    [f64, lessThan(i64, 0).wgsl.replace('limit', 'x'), undefined],
  ])('%#: values and bits are not taken for one another', (type, wgsl, result) => {
    expect(() => checkedFunction({ wgsl, inputs: { x: type }, result })).toThrow('WGSL has no');
  });

  test('comes from the call, which records nothing', () => {
    const [items, count] = [vector(f64, [1.5, 2]), vector(u32, 1).begin()];
    const [first, last] = [items.begin(), items.end()];
    const encoder = device.createCommandEncoder();
    Object.defineProperty(encoder, 'beginComputePass', { value: () => expect.unreachable() });
    const halves = vector(half, 2);
    const calls = [
      () => transform({ encoder }, first, last, first, 'x / 2'),
      () => transform({ encoder }, first, last, predicateIterator(first, first, 'all(x * x == x)')),
      () => selectIf({ encoder }, first, last, discardIterator(), count, 'abs(x).y > 0'),
      () => unique({ encoder }, first, last, discardIterator(), count, { equal: 'a % b == 0' }),
      () => reduce({ encoder }, first, last, first, { wgsl: 'max(a, b)', identity: 0 }),
      () => inclusiveScan({ encoder }, first, last, first, { wgsl: 'a / b', identity: 1 }),
      () => transform({ encoder }, halves.begin(), halves.end(), halves.begin(), plus(u32, 1)),
      () => struct({ m: f64 }, { assign: { wgsl: 'var y = x; y.m = x.m / 2; return y;', host: (x) => x } }),
    ];
    for (const call of calls) expect(call).toThrow(/^WGSL has no (f64|half), so/);
  });
});

describe('a text stays as it is', () => {
  const helpers = `
    const my_ONE = vec2u(0u, 0x3ff00000u);
    struct my_Product { low: vec2u, carry: u32 }
    fn my_times(a: vec2u, b: u32) -> my_Product { return my_Product(vec2u(a.x * b, a[1] * b), 1u); }
    fn my_same(a: vec2u, b: vec2u) -> bool { return all(a == b) && !any(a != vec2u(1u, 2u)); }
    @must_use fn my_half(v: f32) -> u32 { if (v < 0.0) { return 0u; } return pack2x16float(vec2f(v, 0.0)); }`;

  test.each([
    [half, 'unpack2x16float(x).x > 0.5 // x > 0', undefined],
    [half, 'pack2x16float(vec2f(unpack2x16float(x).x * 2, 0))', half],
    [half, 'my_half(unpack2x16float(x)[0])', half],
    [half, '(x & 0x8000u) != 0u || x >> 10u == 3', undefined],
    [half, 'select(x ^ 0x8000u, 0x7e00u, bitcast<u32>(x) > 31744)', half],
    [f64, `${f64.wgsl.less}(x, my_ONE)`, undefined],
    [f64, 'vec2u(x.x, x.y & 0x7fffffffu)', f64],
    [f64, 'var y = x; y.y ^= 0x80000000u; y[0]++; return y;', f64],
    [f64, `var t = vec2u(); for (var i = 0; i < 3; i++) { t = ${f64.wgsl.add}(t, x); } return t;`, f64],
    [u32, 'var y: vec2<u32>; y.x = x * 2; y[1] = 1; return y;', u64],
    [i64, 'x[0] % 2 == 0 && i32(x.y) < 0', undefined],
    [i64, '~x & x.yx', u64],
    [u64, 'my_times(x, 3u).low', u64],
    [u64, 'my_same(x, x) || any(x != vec2u(1u, 0u))', undefined],
    [u64, 'vec4u(x, 0u, 0u)', u128],
    [u128, 'x.zw', u64],
    [u64, 'let y = x; { let y = 2u; return y * x.x; }', u32],
    [tuple(half, i32), 'x.f1 * 2', i32],
    [tuple(half, i8), tuple(f64, i64).wgsl.convert(tuple(half, i8), 'x'), tuple(f64, i64)],
  ])('%#: where it works on words on purpose', (type, wgsl, result) => {
    expect(checkedFunction({ wgsl, helpers, inputs: { x: type }, result }).body).toContain(wgsl);
  });

  test.each(RAW)('in the ready-made operators of $name', (type) => {
    const inputs = { x: type, a: type, b: type, limit: type, amount: type };
    const mappings = [plus(type, 1), sum(type), minimum(type), maximum(type)];
    for (const operator of [lessThan(type, 1), nonZero(type), ...mappings]) {
      const result = mappings.includes(operator) ? type : undefined;
      expect(checkedFunction({ wgsl: operator.wgsl, inputs, result }).body).toContain(operator.wgsl);
    }
  });

  test('or is refused, and nothing else, however broken it is', () => {
    const random = seeded(5);
    const pieces = 'x y my_f my_c 1 0 + * < = ( ) [ ] { } ; , . var let for return array select &'.split(' ');
    const soup = () => Array.from({ length: random(14) }, () => pieces[random(pieces.length)]).join(' ');
    for (let round = 0; round < 2000; round++) {
      const given = { wgsl: soup(), helpers: `const my_c = ${soup()}; fn my_f(y: u32) { ${soup()} }` };
      let outcome = 'WGSL has no objection';
      try {
        checkedFunction({ ...given, inputs: { x: half }, result: half });
      } catch (error) {
        outcome = error.message;
      }
      expect(outcome, JSON.stringify(given)).toMatch(/^WGSL has no/);
    }
  });
});
