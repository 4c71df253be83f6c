import { u32 } from 'primbench/primitives';
import { Dice, hash } from './dice.js';
import { type Argument, type Call, Draft, literal } from './draft.js';
import * as folds from './folds.js';
import * as histograms from './histograms.js';
import * as merges from './merges.js';
import * as moves from './moves.js';
import * as searches from './searches.js';
import * as selects from './selects.js';
import * as sorts from './sorts.js';
import { topK } from './top-k.js';
import { describeVector, type Vector } from './vectors.js';

const CALLS = { ...moves, ...selects, ...folds, ...histograms, ...sorts, ...merges, ...searches, topK };
export type Algorithm = keyof typeof CALLS;
const ALGORITHMS = Object.keys(CALLS).sort() as Algorithm[];

const bs = [32, 64, 96, 128, 128, 192, 256, 256, 384, 512];
const TILES = { bs, ppt: [1, 2, 3, 4], ipp: [1, 2, 4, 4, 8, 16] };
const lb = [1, 8, 32, 128];
const ipt = [1, 2, 3, 7, 8, 15];

/** The values that are tried of each algorithm's parameters. The first pattern that matches its name decides. */
const PARAMETERS: readonly (readonly [RegExp, Readonly<Record<string, readonly number[]>>])[] = [
  [/^fill/, {}],
  [/^(transform|gather|scatter|adjacent)/, { bs, ppt: [1, 2, 3, 4] }],
  [/^(select|partition|unique)/, { bs, ipt: [1, 2, 4, 6, 8, 12, 16], wif: [8, 32], swt: [2, 5], lb, hold: [0, 1] }],
  [/ByKey|^runLength/, { ...TILES, lb, rpt: [1, 3, 7] }],
  [/Scan/, { ...TILES, lb, hold: [0, 1] }],
  [/^segmentedSort/, { bs, ipt, wgs: [3, 512] }],
  [/^segmented/, { ...TILES, wgs: [7, 4096], ppl: [4, 32] }],
  [/^(reduce|arg)/, { ...TILES, wgs: [1, 30, 128, 4096] }],
  [/Bound/, { bs, ipt: [1, 2, 3], wgs: [1, 30], top: [0, 2, 5], node: [1, 2, 3], leaf: [0, 1, 3], nps: [1, 4] }],
  [/^mergeSort|^sort.* by less$/, { bs, ipt, ways: [2, 4], wgs: [3, 50] }],
  [/^merge/, { bs, ipt, wgs: [3, 50] }],
  [
    /^topK/,
    { bs: [8, ...bs], ipt: [2, 3, 4, 7], ppt: [1, 2, 8], blocks: [0], list: [0, 16], alone: [300], wgs: [1, 30] },
  ],
  [/^histogram/, { bs, ppt: [1, 2, 4], wgs: [3, 132], copies: [1, 16], slices: [1, 8] }],
  [
    /^sort/,
    {
      bs: [128, 192, 256, 256, 320, 512],
      ipt: [1, 4, 7, 12, 16],
      swt: [4, 12],
      lb: [1, 8],
      guess: [0, 1],
      hot: [0, 1],
    },
  ],
];

function configOf(algorithm: string, dice: Dice): Record<string, number> {
  const [, values = {}] = PARAMETERS.find(([pattern]) => pattern.test(algorithm)) ?? [];
  const chosen = dice.oneIn(2) ? [] : Object.entries(values).filter(() => !dice.oneIn(3));
  const config = Object.fromEntries(chosen.map(([label, each]) => [label, dice.pick(each)]));
  return !(algorithm in moves || algorithm.includes('Bound')) && dice.oneIn(5) ? { ...config, subgroups: 0 } : config;
}

export interface Case extends Pick<Call, 'args' | 'expect'> {
  readonly algorithm: Algorithm;
  readonly options: Readonly<Record<string, Argument>>;
  readonly hasWorkspace: boolean;
  readonly vectors: readonly Vector[];
  /** The call and its vectors, a line each. */
  readonly text: string;
}

const isArgument = (value: unknown): value is Argument => typeof value === 'object' && value !== null && 'on' in value;

/** The algorithms take turns, and the seed and the number decide all else. */
export function caseOf(seed: number, number: number): Case {
  const algorithm = ALGORITHMS[number % ALGORITHMS.length] as Algorithm;
  const draft = new Draft(new Dice(hash(seed, number)));
  const { args, expect, options: own } = CALLS[algorithm](draft);
  const [config, hasWorkspace] = [
    configOf(own?.less ? `${algorithm} by less` : algorithm, draft.dice),
    draft.dice.oneIn(2),
  ];
  const given = {
    ...own,
    ...(draft.hasDeviceCount && { deviceCount: draft.holding(u32, 1, () => [draft.count]) }),
    ...(Object.keys(config).length > 0 && { config }),
  };
  const options = Object.entries(given).map(([key, each]) => [key, isArgument(each) ? each : literal(each)] as const);
  const shown = [...options.map(([key, { text }]) => `${key}: ${text}`), ...(hasWorkspace ? ['workspace'] : [])];
  const texts = [...args.map(({ text }) => text), ...(shown.length > 0 ? [`{ ${shown.join(', ')} }`] : [])];
  const lines = [`${algorithm}(${texts.join(', ')})`, ...draft.vectors.map(describeVector)];
  const text = lines.join('\n') + (draft.hasDeviceCount ? `, and holds ${draft.count}` : '');
  return { algorithm, args, expect, options: Object.fromEntries(options), hasWorkspace, vectors: draft.vectors, text };
}
