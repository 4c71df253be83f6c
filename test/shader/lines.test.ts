import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate } from '../../src/shader/expression.js';
import { parseLines } from '../../src/shader/lines.js';
import { Mistake } from '../../src/shader/mistake.js';
import { recordingOf } from './support.js';

// FUZZ_SECS=180 tries other seeds for that long.
const secs = Number(process.env.FUZZ_SECS ?? 0);
const runs = (numRuns) => (secs ? { numRuns: 1e9, interruptAfterTimeLimit: 500 * secs } : { seed: 31, numRuns });
const timeout = 60_000 + 1000 * secs;

const APPLY = { '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b, '/': (a, b) => a / b };
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.integer({ min: 1, max: 99 }).map((number) => ({ text: String(number), number, level: 2 })),
    fc.constantFrom({ text: 'dims.n', number: 7, level: 2 }, { text: 'length(a)', number: 11, level: 2 }),
    fc.tuple(tie('value'), fc.constantFrom(...'+-*/'), tie('value')).map(([a, operator, b]) => {
      const level = Number('*/'.includes(operator));
      const [left, right] = [a.level < level ? `(${a.text})` : a.text, b.level <= level ? `(${b.text})` : b.text];
      const number = operator === '/' && b.number === 0 ? NaN : APPLY[operator](a.number, b.number);
      return { text: `${left} ${operator} ${right}`, number, level };
    }),
  ),
}));

test('a value with as few brackets as it needs is worked out as arithmetic has it', () => {
  const property = fc.property(value, ({ text, number }) => {
    const [line] = parseLines(`// %SET% x = ${text}`, 'k');
    const work = () => evaluate(line.values, { valueOf: () => [7], lengthOf: () => 11 });
    if (Number.isNaN(number)) expect(work).toThrow('divides by zero');
    else expect(work()).toEqual([number]);
  });
  fc.assert(property, { seed: 31, numRuns: 300 });
});

test('the kind of comment, letter case, spaces and line ends change nothing', () => {
  const lines = [
    ['SET', 'a.b , c = [ 1 , 2 ]'],
    ['LENGTH', 'a = 4 , n * 2'],
    ['THREADS', '8 , length ( a )'],
    ['FILL', 'a = - 1 : 1'],
    ['FILL', 'a = "x//y.npy"'],
    ['OUTPUT', 'a , b'],
  ];
  const comment = fc.constantFrom('//@', '/// @ // why', '\t// @;', 'const a = 1; // @', '/* @ */', '/** /* */ @ */');
  const [space, end] = [fc.constantFrom('', ' ', ' \t', '\u00a0'), fc.constantFrom('\n', '\r\n', '\r')];
  const meaning = (code) => parseLines(code, 'k').map((line) => ({ ...line, text: '' }));
  const property = fc.property(
    fc.constantFrom(...lines),
    comment,
    space,
    end,
    fc.gen(),
    (line, form, gap, eol, pick) => {
      const [word, rest] = line;
      const spelt = `%${pick(fc.mixedCase, fc.constant(word))}% ${rest.replaceAll(' ', gap)}`;
      const clean = meaning(`\n// %${word}% ${rest}\n`);
      expect(clean).toMatchObject([{ kind: word, place: 'k:2' }]);
      expect(meaning(eol + form.replace('@', spelt) + eol)).toEqual(clean);
    },
  );
  fc.assert(property, { seed: 31, numRuns: 200 });
});

const WORDS =
  '%SET% %LENGTH% %THREADS% %FILL% %RANGE% %OUTPUT% % // /* */ = , : ( ) [ ] + - * / << " . \n 0 1 7 1e999 0x 2.5';
const NAMES = 'a x dims dims.n board board.x TILE THREADS input length( min( vec2( index true constructor __proto__';
const piece = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...`${WORDS} ${NAMES}`.split(' '), ' ', ' ') },
  { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
);

/** A slip of ours would come with a place too, but in the engine's words. */
function expectExplained(error) {
  expect(error).toBeInstanceOf(Mistake);
  expect(error.message).toMatch(/^k\.wgsl(:\d+)?: /);
  expect(error.message).not.toMatch(/undefined|NaN|not a function|not iterable|call stack|Invalid (typed )?array/);
}

test('any text gives lines, or a mistake with its place', { timeout }, () => {
  const repeated = fc.tuple(fc.array(piece, { maxLength: 3 }), fc.constantFrom(1, 1, 1, 5000));
  const text = fc.tuple(fc.constantFrom(...WORDS.split(' ').slice(0, 6)), fc.array(piece, { maxLength: 12 }), repeated);
  const property = fc.property(text, ([word, pieces, [tail, times]]) => {
    try {
      parseLines(`// ${word} ${pieces.join(' ')}${tail.join('').repeat(times)}`, 'k.wgsl');
    } catch (error) {
      expectExplained(error);
    }
  });
  fc.assert(property, runs(300));
});

test('an example with a slip in it gives a recording, or a mistake with its place', { timeout }, async () => {
  const examples = readdirSync('examples/shaders').map((name) =>
    readFileSync(`examples/shaders/${name}`, 'utf8').replace(/(?<=%.*)\b(256|512|2048|65536)\b/g, '32'),
  );
  const slip = fc.tuple(fc.noBias(fc.oneof(fc.nat(250), fc.nat(1200))), fc.nat(4), piece);
  const property = fc.asyncProperty(
    fc.constantFrom(...examples),
    fc.array(slip, { maxLength: 2 }),
    async (code, slips) => {
      const edited = slips.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), code);
      await recordingOf(edited).catch(expectExplained);
    },
  );
  await fc.assert(property, runs(150));
});
