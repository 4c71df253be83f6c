import type { Params } from '../api/params.js';
import { randomU32 } from '../api/random.js';
import type { Search } from './search.js';
import type { Space } from './space.js';

const OPENING_SAMPLE = 8;
const LEADERS = 3;

function uniformNumbers(seed: number): () => number {
  let block: number[] = [];
  let nextSeed = seed;
  return () => {
    if (block.length === 0) [nextSeed = 0, ...block] = randomU32(1024, nextSeed);
    return (block.pop() as number) / 2 ** 32;
  };
}

function untriedNeighbour(search: Search, space: Space, random: () => number): Params | undefined {
  const ranked = search.ranking().map(({ variant, score }) => ({ params: variant.params, score }));
  if (space.has(search.baseline)) ranked.push({ params: search.baseline, score: 1 });
  for (const leader of ranked.sort((a, b) => b.score - a.score).slice(0, LEADERS)) {
    const untried = space.neighbours(leader.params).filter((params) => !search.has(params));
    if (untried.length > 0) return untried[Math.floor(random() * untried.length)];
  }
  return undefined;
}

/**
 * Every allowed point that the search has not tried. After an opening sample, random points alternate with
 * neighbours of the leaders: the first find the hills, and the second climb them. A baseline in the space is a hill to
 * start on, so it needs no opening sample.
 */
export function* candidates(search: Search, space: Space, seed: number): Generator<Params, void> {
  const random = uniformNumbers(seed + 1);
  const opening = space.has(search.baseline) ? 0 : OPENING_SAMPLE;
  for (const params of space.shuffled(uniformNumbers(seed))) {
    if (search.has(params)) continue;
    yield params;
    const neighbour = search.variants.size >= opening && untriedNeighbour(search, space, random);
    if (neighbour) yield neighbour;
  }
}
