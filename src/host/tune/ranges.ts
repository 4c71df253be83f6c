import type { Tuning } from '../../api/benchmark.js';
import { range } from '../../api/range.js';
import { messageOf, UsageError } from '../../base/errors.js';

/** The values of each parameter, by label. */
export type Ranges = Readonly<Record<string, readonly number[]>>;

const COMMENT_EDGE = /\/\/|\/\*|\*\//;
const MARKER = /^[\s*/!]*%RANGE%(.*)/is;
// Prose may speak of the marker. With numbers after it, it was meant as a range.
const NEAR_MISS = /(?:%\s*RANGE|RANGE\s*%)\W.*\d\s*:\s*-?\d/is;
const FIELDS = /^\s+\w+\s+([A-Za-z_]\w*)\s+(-?\d+):(-?\d+):(-?\d+)[\s*]*$/;

function parseComment(comment: string): [label: string, values: number[]] {
  const fields = MARKER.exec(comment)?.[1];
  if (fields === undefined) throw new Error('Start the comment with %RANGE%, or take that word out.');
  const [, label, ...numbers] = FIELDS.exec(fields) ?? [];
  if (label === undefined) throw new Error('Write it as "// %RANGE% NAME label start:end:step", with whole numbers.');
  const [start, end, step] = numbers.map(Number) as [number, number, number];
  if (start > end) throw new Error('Its start is past its end.');
  return [label, range(start, end, step)];
}

function parseSource(source: string, owner: string): Ranges {
  const ranges = new Map<string, number[]>();
  for (const [at, line] of source.split(/\r\n?|\n/).entries()) {
    try {
      for (const part of line.split(COMMENT_EDGE).filter((text) => MARKER.test(text) || NEAR_MISS.test(text))) {
        const [label, values] = parseComment(part);
        if (ranges.has(label)) throw new Error(`An earlier range has the label "${label}" too.`);
        ranges.set(label, values);
      }
    } catch (error) {
      const where = `Line ${at + 1} of the tuning source of ${owner}`;
      throw new UsageError(`${where} is malformed: ${JSON.stringify(line.trim())}. ${messageOf(error)}`);
    }
  }
  return Object.fromEntries(ranges);
}

/** Checks a benchmark's declaration. Values come back ascending and distinct, so that neighbours are adjacent. */
export function readRanges(declared: Tuning['ranges'], owner: string): Ranges {
  const entries = Object.entries(typeof declared === 'string' ? parseSource(declared, owner) : (declared ?? {}));
  if (entries.length === 0) {
    throw new UsageError(
      `tuning.ranges of ${owner} has no parameter. Give it source with %RANGE% lines, or { label: [values] }.`,
    );
  }
  return Object.fromEntries(
    entries.map(([label, values]) => {
      if (!Array.isArray(values) || values.length === 0 || !values.every(Number.isFinite)) {
        throw new UsageError(`tuning.ranges.${label} of ${owner} must be an array of one or more finite numbers.`);
      }
      return [label, [...new Set<number>(values)].sort((a, b) => a - b)];
    }),
  );
}
