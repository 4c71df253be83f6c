import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readRanges } from '../../src/host/tune/ranges.js';
import { importance, summarise } from '../../src/host/tune/score.js';
import { paramsText, Space } from '../../src/host/tune/space.js';
import { requestOf } from '../../src/host/tune/tasks.js';
import { makePlan } from '../../src/plan/plan.js';

describe('%RANGE% lines', () => {
  test('include their end, may be negative, and may follow code', () => {
    const source = '// %RANGE% BIAS bif -4:4:4\nfn f() {}\noverride THREADS = 64u; //%RANGE%  THREADS tpb 64:200:64';
    expect(readRanges(source, 'k')).toEqual({ bif: [-4, 0, 4], tpb: [64, 128, 192] });
  });

  test('read the same with a byte-order mark and CRLF, and prose about %RANGE% is no range', () => {
    const source = '\ufeff// %RANGE% A a 1:2:1\r\n\r\n// The %RANGE% lines give the sizes.\r\n// %RANGE% B b 3:3:1\r\n';
    expect(readRanges(source, 'k')).toEqual({ a: [1, 2], b: [3] });
  });

  test.each([
    ['// %RANGE% A a 1:4', /start:end:step/],
    ['// %RANGE% a 1:4:1', /NAME label/],
    ['// %RANGE% A a 1:4:0.5', /whole numbers/],
    ['// %RANGE% A a 1:4:1 junk', /whole numbers/],
    ['// %RANGE% A a 4:1:1', /start is past its end/],
    ['// %RANGE% A a 1:4:0', /stride above zero/],
    ['// %RANGE% A a 1:99999999:1', /limit/],
    ['/* %range% A a 1:4 */', /start:end:step/],
    ['// % RANGE % A a 1:4:1', /Start the comment with %RANGE%/],
    ['// %RANGE A a 1:4:1', /Start the comment with %RANGE%/],
    ['// tune: %RANGE% A a 1:4:1', /Start the comment with %RANGE%/],
    ['// %RANGE% B ok 1:4:1', /label "ok" too/],
  ])('%s is refused with its line and the cause', (line, cause) => {
    const read = () => readRanges(`// %RANGE% OK ok 1:2:1\n\n${line}`, 'copy/');
    expect(read).toThrow(`Line 3 of the tuning source of copy/ is malformed: "${line}"`);
    expect(read).toThrow(cause);
  });

  test.each([
    '/* %RANGE% A a 1:3:1 */',
    '/*%RANGE% A a 1:3:1*/ override A: u32;',
    '/** %RANGE% A a 1:3:1 **/',
    '/*\n * %RANGE% A a 1:3:1\n */',
    '// %range% A a 1:3:1',
    '/// %Range% A a 1:3:1 // items a thread',
    'let x = i%range%2; /* a note */ /* %RANGE% A a 1:3:1 */',
  ])('are read from %j', (text) => {
    expect(readRanges(`// %RANGE% B b 1:1:1\n${text}`, 'k')).toEqual({ a: [1, 2, 3], b: [1] });
  });

  test('may share a line', () => {
    expect(readRanges('/* %RANGE% A a 1:2:1 */ /* %RANGE% B b 3:3:1 */', 'k')).toEqual({ a: [1, 2], b: [3] });
  });

  test('a declaration without parameters or with a bad list is refused', () => {
    expect(() => readRanges('fn main() {}', 'k')).toThrow(/has no parameter/);
    expect(() => readRanges({ bs: [] }, 'k')).toThrow(/tuning.ranges.bs of k/);
    expect(() => readRanges({ bs: [1, NaN] }, 'k')).toThrow(/tuning.ranges.bs of k/);
  });
});

describe('a space', () => {
  test("with the ranges and guards of CCCL's fill has 165,888 points, of which 11,232 are allowed", () => {
    const bounds = { bif: '-16:16:4', alg: '0:2:1', tpb: '128:1024:128', unrl: '1:4:1', ipt: '1:32:1', vsp2: '1:6:1' };
    const source = Object.entries(bounds).map(([label, text]) => `// %RANGE% X ${label} ${text}`);
    const allows = ({ alg, ipt, vsp2 }) => (alg === 0 || ipt === 1) && (alg === 1 || vsp2 === 1);
    const space = new Space(readRanges(source.join('\n'), 'fill'), allows);
    expect([space.size, space.countAllowed()]).toEqual([165_888, 11_232]);
  });

  test('makes only the points that are drawn', () => {
    let made = 0;
    const values = Array.from({ length: 200 }, (_, at) => at);
    const order = new Space({ a: values, b: values, c: values }, () => ++made > 0).shuffled(() => 0.3);
    for (let draw = 0; draw < 5; draw++) order.next();
    expect(made).toBe(5);
  });

  test('is shuffled into every allowed point exactly once', () => {
    const values = fc.uniqueArray(fc.nat(20), { minLength: 1, maxLength: 6 });
    const numbers = fc.infiniteStream(fc.double({ min: 0, max: 0.999, noNaN: true }));
    const property = fc.property(values, values, numbers, (a, b, random) => {
      const space = new Space({ a, b }, (params) => params.a !== params.b);
      const expected = a.flatMap((x) => b.filter((y) => x !== y).map((y) => `a=${x},b=${y}`));
      expect([...space.shuffled(() => random.next().value)].map(paramsText).sort()).toEqual(expected.sort());
    });
    fc.assert(property, { seed: 8 });
  });

  test('steps over forbidden points to find neighbours', () => {
    const space = new Space({ a: [1, 2, 3, 4], b: [1, 2] }, ({ a }) => a !== 3);
    expect(space.neighbours({ a: 2, b: 1 }).map(paramsText)).toEqual(['a=4,b=1', 'a=1,b=1', 'a=2,b=2']);
  });

  test('of more than ten million points is refused', () => {
    const values = Array.from({ length: 4000 }, (_, at) => at);
    expect(() => new Space({ a: values, b: values })).toThrow(/16000000 combinations.*--param/);
  });
});

describe('the score', () => {
  test("weighs the five values of an importance-ordered axis as CCCL's does", () => {
    expect([0, 1, 2, 3, 4].map((at) => importance(at, 5).toFixed(3))).toEqual([
      '0.600',
      '0.879',
      '0.964',
      '0.989',
      '0.997',
    ]);
  });

  test('is the weighted mean of the speed-ups, beside their plain minimum, mean and maximum', () => {
    expect(summarise([1, 2], [1, 3])).toEqual({ score: 1.75, min: 1, mean: 1.5, max: 2 });
  });
});

test('a start that lacks a label is refused', async () => {
  const tuning = { ranges: { bs: [1, 2], ipt: [1, 2] }, start: { bs: 1 } };
  const register = (registry) => registry.queue({ meta: () => ({ algo: 'a' }), run() {}, tuning });
  const plan = await makePlan([{ plugin: { name: 'p', register }, version: '' }], {});
  expect(() => requestOf(plan, {})).toThrow('tuning.start lacks the key "ipt". The parameters of a/ are bs, ipt.');
});
