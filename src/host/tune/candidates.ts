import type { Params } from '../../api/params.js';
import { randomU32 } from '../../api/random.js';
import type { Search } from './search.js';
import { paramsText, type Space } from './space.js';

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

/**
 * Every allowed point that the search has not tried. After an opening sample, random points alternate with
 * neighbours of the leaders: the first find the hills, and the second climb them. A baseline in the space is a hill to
 * start on, so it needs no opening sample. From a `start`, climbing comes first.
 */
export function* candidates(search: Search, space: Space, seed: number, start?: Params): Generator<Params, void> {
  const random = uniformNumbers(seed + 1);
  // Some may still wait to be measured.
  const given = new Set<string>();
  const isNew = (params: Params): boolean => !search.has(params) && !given.has(paramsText(params));
  const give = (params: Params): Params => (given.add(paramsText(params)), params);
  const hills = [search.baseline, start ?? {}].filter((params) => space.has(params));
  const climbsFirst = start !== undefined && space.has(start);

  function neighbour(): Params | undefined {
    const ranked = search.ranking().map(({ variant, score }) => ({ params: variant.params, score }));
    ranked.push(
      ...hills.filter((params) => !search.variants.has(paramsText(params))).map((params) => ({ params, score: 1 })),
    );
    for (const leader of ranked.sort((a, b) => b.score - a.score).slice(0, LEADERS)) {
      const untried = space.neighbours(leader.params).filter(isNew);
      if (untried.length > 0) return untried[Math.floor(random() * untried.length)];
    }
    return undefined;
  }

  if (climbsFirst && isNew(start)) yield give(start);
  for (const params of space.shuffled(uniformNumbers(seed))) {
    for (let step = climbsFirst && neighbour(); step; step = neighbour()) yield give(step);
    if (!isNew(params)) continue;
    yield give(params);
    const step = (hills.length > 0 || search.variants.size >= OPENING_SAMPLE) && neighbour();
    if (step) yield give(step);
  }
}
