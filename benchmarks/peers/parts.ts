// The runs that make up the scoreboard. Each has a folder, so they can be measured one at a time.
import { join } from 'node:path';
import { UsageError } from '../../src/base/errors.js';
import { BUILT_IN_PLUGINS, type CudaPeers, hasSaved, inProject, measure, readSaved, type Saved } from './measure.js';

const SAMPLE = inProject('benchmarks/scoreboard/index.ts');
const WITHOUT_TABLES = [SAMPLE, '--set', 'tables=false'];

/** The words for `primbench run`, and whether CUB does the same rows. The others are held against `cold`. */
const PARTS = {
  cold: { words: BUILT_IN_PLUGINS, withCub: true },
  small: { words: [SAMPLE, '--set', 'inputs=small', '--stream', 'packed'], withCub: true },
  untuned: { words: [SAMPLE, '--set', 'inputs=untuned'], withCub: true },
  defaults: { words: WITHOUT_TABLES, withCub: false },
  page: { words: [...WITHOUT_TABLES, '--limits', 'default', '--without', 'subgroups'], withCub: false },
  chrome: { words: [SAMPLE, '--runtime', 'chrome'], withCub: false },
};

export type Part = keyof typeof PARTS;
export type SavedParts = Partial<Record<Part, Saved>>;

export const PART_NAMES = Object.keys(PARTS) as Part[];

export function partsNamed(list: string): Part[] {
  return list.split(',').map((word) => {
    const part = PART_NAMES.find((name) => name === word.trim().toLowerCase());
    if (!part) throw new UsageError(`--parts takes some of ${PART_NAMES.join(',')}, not "${word}".`);
    return part;
  });
}

/** The peers are built when a part first needs them. */
export interface Peers extends Pick<CudaPeers, 'torch'> {
  cub(): Promise<string>;
  luma(): Promise<string>;
}

const folderOf = (dir: string, part: Part): string => (part === 'cold' ? dir : join(dir, part));

/** Says whether all of the peers' rows passed. Ours are judged from the saved result. */
export async function measurePart(dir: string, part: Part, peers: Peers, flags: readonly string[]): Promise<boolean> {
  const { words, withCub } = PARTS[part];
  // A build that fails does so before the long run.
  const cub = withCub && (await peers.cub());
  const cuda = cub ? { cub: async () => [cub] as const, torch: peers.torch } : undefined;
  return measure(folderOf(dir, part), [...words, ...(part === 'cold' ? [await peers.luma()] : []), ...flags], cuda);
}

export async function readParts(dir: string): Promise<SavedParts> {
  const saved: SavedParts = {};
  for (const part of PART_NAMES) {
    if (hasSaved(folderOf(dir, part))) saved[part] = await readSaved(folderOf(dir, part));
  }
  if (Object.keys(saved).length === 0) throw new UsageError(`${dir} has no results. Measure some, without --saved.`);
  // A browser hides the card's name.
  const cards = Object.entries({ ...saved, chrome: undefined }).flatMap(([part, each]) =>
    each ? [{ part, name: each.ours.context.general.gpu.name }] : [],
  );
  if (cards.some(({ name }) => name !== cards[0]?.name)) {
    const found = cards.map(({ part, name }) => `${part} on ${name}`).join(', ');
    throw new UsageError(`A scoreboard is of one card, but ${dir} has ${found}. Give each card its own --dir.`);
  }
  return saved;
}
