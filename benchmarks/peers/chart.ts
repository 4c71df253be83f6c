import { isIn, meanRatio, type Pair, typeOf, workOf } from './pairs.js';
import { familiesIn } from './scoreboard.js';
import { COLUMNS, type Columns, scoreOf } from './scores.js';

const WIDTHS = ['1 byte', '2 bytes', '4 bytes', '8 bytes', '16 bytes or a struct'];

interface Point {
  readonly band: string;
  /** A mean without one is of the whole band. */
  readonly line?: string;
  readonly ratio: number;
}

/** Every row as a dot, in bands that each have the same lines. */
export interface Chart {
  readonly lines: readonly string[];
  readonly dots: readonly Point[];
  readonly means: readonly Point[];
}

function widthOf(pair: Pair): string {
  const bits = Number(/^[iuf](\d+)$/.exec(typeOf(pair))?.[1] ?? (typeOf(pair) === 'half' ? 16 : 128));
  return WIDTHS[Math.log2(bits / 8)] as string;
}

export function byWork(pairs: readonly Pair[]): Chart {
  const meanOf = (band: string): Point => ({ band, ratio: meanRatio(pairs.filter((pair) => workOf(pair) === band)) });
  return {
    lines: WIDTHS,
    dots: pairs.map((pair) => ({ band: workOf(pair), line: widthOf(pair), ratio: pair.ratio })),
    means: [...new Set(pairs.map(workOf))].map(meanOf),
  };
}

export function byFamily(columns: Columns): Chart {
  const places = familiesIn(Object.values(columns).flat()).flatMap((band) => COLUMNS.map((line) => ({ band, line })));
  return {
    lines: COLUMNS,
    dots: places.flatMap(({ band, line }) =>
      columns[line].filter(isIn(band)).map(({ ratio }) => ({ band, line, ratio })),
    ),
    means: places.flatMap(({ band, line }) => {
      const ratio = scoreOf(columns[line], band);
      return ratio === undefined ? [] : [{ band, line, ratio }];
    }),
  };
}
