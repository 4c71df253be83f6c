import { range } from '../api/range.js';
import { type Expression, IS_NAME, parseValues } from './expression.js';
import { at, choices } from './mistake.js';

export type Fill =
  | { readonly kind: 'between'; readonly low: readonly Expression[]; readonly high: readonly Expression[] }
  | { readonly kind: 'value'; readonly values: readonly Expression[] }
  | { readonly kind: 'index' }
  | { readonly kind: 'file'; readonly name: string };

type Said =
  | { readonly kind: 'SET' | 'LENGTH' | 'THREADS'; readonly values: readonly Expression[]; readonly text: string }
  | { readonly kind: 'FILL'; readonly fill: Fill }
  | { readonly kind: 'RANGE'; readonly label: string; readonly steps: readonly number[] }
  | { readonly kind: 'OUTPUT' };

/** One `// %WORD% …` comment. */
export type Line = Said & { readonly names: readonly string[]; readonly number: number; readonly place: string };
export type LineOf<Kind extends Line['kind']> = Line & { readonly kind: Kind };

const FORMS: Readonly<Record<Line['kind'], string>> = {
  SET: '%SET% NAME = VALUE',
  LENGTH: '%LENGTH% NAMES = N, or = WIDTH, HEIGHT',
  THREADS: '%THREADS% X, or X, Y, Z',
  FILL: '%FILL% NAMES = LOW:HIGH, or = VALUE, = index or = "FILE"',
  RANGE: '%RANGE% NAME label START:END:STEP, with whole numbers',
  OUTPUT: '%OUTPUT% NAMES',
};
const WORDS = Object.keys(FORMS).join('|');
const MARKER = /^%([a-z_]+)%/i;
// Prose may speak of a marker, but does not start with a broken one.
const BROKEN = new RegExp(String.raw`^(?:%\s*(${WORDS})\b|(${WORDS})%)`, 'i');
const UNMARKED = /^(SET|LENGTH|FILL) [\w., ]+=/;

/** The comments' text, a line at a time. Block comments nest. */
function commentsOf(code: string): [number: number, text: string][] {
  let depth = 0;
  return code.split(/\r\n?|\n/).flatMap((line, index) => {
    const texts: string[] = [];
    let from = 0;
    const marks = /\/\/|\/\*|\*\//g;
    for (let mark; (mark = marks.exec(line));) {
      if (mark[0] === '//' && depth > 0) marks.lastIndex--;
      else if (mark[0] === '//') {
        texts.push(line.slice(mark.index));
        break;
      } else {
        if (depth > 0) texts.push(line.slice(from, mark.index));
        depth = Math.max(0, depth + (mark[0] === '/*' ? 1 : -1));
        from = marks.lastIndex;
      }
    }
    if (depth > 0) texts.push(line.slice(from));
    // A second // puts a line out of use.
    return texts.map((text): [number, string] => [index + 1, text.replace(/^\s*[/*!]*\s*/, '')]);
  });
}

function parseFill(text: string, malformed: () => never): Fill {
  const name = /^["'“”‘’](.+)["'“”‘’]$/.exec(text)?.[1];
  if (name !== undefined) return { kind: 'file', name };
  if (/\.(npy|png|bin|raw)$/i.test(text)) throw new Error(`Put the file's name in quotes: "${text}".`);
  if (text.toLowerCase() === 'index') return { kind: 'index' };
  const [low = [], high, extra] = text.split(':').map(parseValues);
  if (extra) malformed();
  return high ? { kind: 'between', low, high } : { kind: 'value', values: low };
}

function parseLine(kind: Line['kind'], rest: string): Said & Pick<Line, 'names'> {
  const malformed = (): never => {
    throw new Error(`Write this line as // ${FORMS[kind]}.`);
  };
  const namesIn = (text: string): string[] => {
    const names = text.split(',').map((name) => name.trim());
    return names.every((name) => IS_NAME.test(name)) ? names : malformed();
  };
  if (kind === 'OUTPUT') return { kind, names: namesIn(rest) };
  if (kind === 'RANGE') {
    const [, name = '', label = '', ...numbers] =
      /^(\S+)\s+([A-Za-z_]\w*)\s+(-?\d+):(-?\d+):(-?\d+)$/.exec(rest) ?? malformed();
    const [start, end, step] = numbers.map(Number) as [number, number, number];
    if (start > end) throw new Error('Its start is past its end. Put the smaller number first.');
    return { kind, names: namesIn(name), label, steps: range(start, end, step) };
  }
  const equals = rest.indexOf('=');
  const text = rest.slice(equals + 1).trim();
  if (text === '' || (kind === 'THREADS' ? equals > 0 : equals < 0)) malformed();
  const names = kind === 'THREADS' ? [] : namesIn(rest.slice(0, equals));
  return kind === 'FILL'
    ? { kind, names, fill: parseFill(text, malformed) }
    : { kind, names, text, values: parseValues(text) };
}

/** Up to a remark, which starts with // outside quotes, and without a closing semicolon. */
function withoutRemark(text: string): string {
  const end = [...text.matchAll(/"[^"]*"|\/\//g)].find(([mark]) => mark === '//')?.index;
  return text.slice(0, end).trim().replace(/;$/, '').trim();
}

/** The lines of a shader, in order. Throws a `Mistake` for one that is malformed. */
export function parseLines(code: string, path: string): Line[] {
  return commentsOf(code).flatMap(([number, text]) => {
    const place = `${path}:${number}`;
    return at(place, () => {
      const [marker, word = ''] = MARKER.exec(text) ?? [];
      const [, broken = '', other = broken] = (!marker && (BROKEN.exec(text) ?? UNMARKED.exec(text))) || [];
      if (other) throw new Error(`Write this line as // ${FORMS[other.toUpperCase() as Line['kind']]}.`);
      if (!marker) return [];
      const kind = word.toUpperCase();
      if (!Object.hasOwn(FORMS, kind)) {
        const known = Object.keys(FORMS).map((each) => `%${each}%`);
        throw new Error(`There is no line ${marker}. ${choices(`%${kind}%`, known)}`);
      }
      return { ...parseLine(kind as Line['kind'], withoutRemark(text.slice(marker.length))), number, place };
    });
  });
}

/** A malformed shader has none here, and says why when its rows are made. */
export function soundLines(code: string, path = ''): Line[] {
  try {
    return parseLines(code, path);
  } catch {
    return [];
  }
}

export function filesNamedIn(code: string): string[] {
  return soundLines(code).flatMap((line) => (line.kind === 'FILL' && line.fill.kind === 'file' ? line.fill.name : []));
}

/** The lines that set `lender` up, as comments for the end of an earlier version that has no such line of its own. */
export function linesToLend(lender: string, earlier: string): string {
  const setUp = (code: string): string[] =>
    commentsOf(code).flatMap(([, text]) => (MARKER.test(text) && !/^%RANGE%/i.test(text) ? `\n// ${text}` : []));
  // Several of these go by where they stand.
  const isPlaced = soundLines(lender).filter(({ kind }) => kind === 'THREADS').length > 1;
  return setUp(earlier).length > 0 || isPlaced ? '' : setUp(lender).join('');
}
