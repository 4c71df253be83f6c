// The tables of the README and the manual that come from the saved results.
import { readFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { type Block, paragraph, table } from '../../src/analysis/report/blocks.js';
import { formatMarkdown } from '../../src/analysis/report/markdown.js';
import { formatTime } from '../../src/analysis/report/numbers.js';
import { MAIN_FAMILIES } from '../scoreboard/families.js';
import { inProject } from './measure.js';
import { CAP, capped, meanRatio, type Pair, pairWithLibrary } from './pairs.js';
import { readParts, type SavedParts } from './parts.js';
import { besideCells, linesOf } from './scoreboard.js';
import { COLUMNS, type Columns, columnsOf, MAIN, scoreOf, slowdownsIn } from './scores.js';

const PAGES = ['README.md', 'docs/reference/performance.md'];

const INPUTS = {
  untuned: 'Sizes and data that the library was not tuned on',
  cold: 'The default sizes, which it was tuned on',
  small: '2^12 to 2^20 items, back to back',
};

const TIMED_ROWS = {
  'Select half of 2^25 i32': 'device_select/data_type: i32, probability: 0.50, subalgo: predicate',
  'Scan 2^25 i32': 'device_scan/exclusive: false, value_type: i32',
  'Reduce 2^27 i32': 'device_reduce/key_type: i32',
  'Sort 2^25 i32 keys': 'device_radix_sort/entropy: 100, key_type: i32, value_type: empty',
  'Sort 2^25 u32 pairs': 'device_radix_sort/entropy: 100, key_type: u32, value_type: u32',
};

const LIBRARY_WORK = {
  'Select by flag': 'compaction',
  'Sort pairs': 'sort_pairs',
  Scan: 'inclusive_scan',
  Reduce: 'sum',
  Histogram: 'histogram_even',
};

const fixed = (ratio: number | undefined): string => ratio?.toFixed(2) ?? '';

function headline(columns: Columns, saved: SavedParts): Block[] {
  const rows = COLUMNS.map((part) => {
    const [pairs, cut] = [columns[part], capped(columns[part])];
    const scores = MAIN_FAMILIES.map((family) => ({ family, score: scoreOf(cut, family) ?? Infinity }));
    const worst = scores.reduce((least, each) => (each.score < least.score ? each : least));
    const [mean, uncapped] = [fixed(scoreOf(cut, MAIN)), fixed(scoreOf(pairs, MAIN))];
    return [INPUTS[part], mean, `${worst.family}, ${fixed(worst.score)}`, uncapped];
  });
  const [expected, onPage] = [capped(columns.untuned), slowdownsIn(saved, 'page')].map((all) =>
    fixed(scoreOf(all, MAIN)),
  );
  return [
    paragraph(
      `On inputs that it was not tuned on, the library is ${expected} times as fast as CUB on an ${saved.untuned?.ours.context.general.gpu.name}. `,
      onPage
        ? `On a page's default device, which has no subgroups and lower limits, it takes ${onPage} times as long as with all that the GPU offers.`
        : '',
    ),
    table(['Inputs', `>Mean, capped at ${CAP}`, 'Its worst family', '>Mean, uncapped'], rows),
  ];
}

function scoreboard(columns: Columns, saved: SavedParts): Block[] {
  const rows = linesOf(Object.values(columns).flat()).map((family) => {
    const ratios = COLUMNS.map((part) => {
      const plain = fixed(scoreOf(columns[part], family));
      const cut = fixed(scoreOf(capped(columns[part]), family));
      return plain === cut ? plain : `${cut} (${plain})`;
    });
    return [family, ...ratios, ...besideCells(saved, family)];
  });
  const titles = [
    'Family',
    '>Untuned',
    '>Cold',
    '>Small',
    '>On a page',
    '>Without tuning',
    '>In Chrome',
    '>Of a copy',
    '>CPU time',
  ];
  const measured = (cells: string[]): string[] => cells.filter((_, at) => rows.some((row) => row[at]));
  const losses = COLUMNS.map((part) => {
    return `${columns[part].filter(({ ratio }) => ratio < 1).length} of ${columns[part].length} ${part} rows`;
  });
  return [
    table(measured(titles), rows.map(measured)),
    paragraph(`The peer is faster in ${new Intl.ListFormat('en-GB').format(losses)}.`),
  ];
}

function times({ cold }: Columns): Block[] {
  const rows = Object.entries(TIMED_ROWS).map(([work, id]) => {
    const pair = cold.find(({ ours }) => ours.id === id);
    if (!pair) throw new Error(`The saved results lack ${id}.`);
    return [work, formatTime(pair.ours.time_ns.median), formatTime(pair.peer.time_ns.median)];
  });
  return [table(['Work, cold', '>Ours', '>CUB'], rows)];
}

function libraries(_: Columns, { cold }: SavedParts): Block[] {
  const peers = (['luma', 'stoneberry'] as const).map((impl) => (cold ? pairWithLibrary(cold.ours, impl) : []));
  const cell = (pairs: readonly Pair[]): string => (pairs.length > 0 ? fixed(meanRatio(pairs)) : '');
  const rows = Object.entries(LIBRARY_WORK).map(([work, algo]) => {
    return [work, ...peers.map((pairs) => cell(pairs.filter(({ ours }) => ours.meta.algo === algo)))];
  });
  return [table(['Work', '>luma.gl 9.4.2', '>stoneberry 0.2.4'], rows)];
}

const FIGURES: Record<string, (columns: Columns, saved: SavedParts) => Block[]> = {
  headline,
  scoreboard,
  times,
  libraries,
};

/** Each page's path, and its text with the figures between `<!-- figures: NAME -->` and `<!-- end -->` written anew. */
export async function pagesWithFigures(): Promise<[path: string, text: string][]> {
  const saved = await readParts(inProject('benchmarks/results'));
  const columns = columnsOf(saved);
  return Promise.all(
    PAGES.map(inProject).map(async (filepath) => {
      const page = await readFile(filepath, 'utf8');
      const text = page.replace(/(<!-- figures: (\w+) -->)[^]*?(<!-- end -->)/g, (_, start, name: string, end) => {
        const figure = FIGURES[name];
        if (!figure) throw new Error(`${filepath} asks for the unknown figures "${name}".`);
        return `${start}\n\n${formatMarkdown(figure(columns, saved))}\n${end}`;
      });
      return [filepath, await format(text, { ...(await resolveConfig(filepath)), filepath })];
    }),
  );
}
