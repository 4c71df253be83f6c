import type { Generator } from '../../launch/kernels.js';
import { roundUp } from '../../support/round-up.js';
import { filterKernel, mergesKernel, tilesKernel, type TopKShape } from './kernels.js';
import { MANY_ROWS, type Results, type Rows, type Search, type Step, type Stored } from './search.js';

const SHORT_ROW = 512;

/** Whether the filter serves. Short rows leave its workgroups idle, and do better with a team each. */
export function isFiltered({ config }: Search, { rows, length }: Rows, k: number): boolean {
  return 2 * k <= config.list && (rows === 1 || length > SHORT_ROW);
}

/** A step's kernel, and the entries of a row that it turns into one sorted run. */
interface Plan extends Omit<Step, 'from' | 'to' | 'workgroups'> {
  readonly kernel: Generator<TopKShape>;
  readonly span: number;
  /** For so many spans in all rows. */
  workgroupsFor(spans: number): number;
}

function filtering(search: Search, from: Rows, k: number): Plan {
  const { list, alone, wgs } = search.config;
  const { rows, length } = from;
  const { threads, items } = search.streaming(from);
  // The next step is to be the last.
  const least = Math.max((length * k) / alone, (length * rows) / wgs, 2 * k);
  const span = length <= alone || rows >= MANY_ROWS ? length : roundUp(least, threads * items);
  const numbers = { groups: Math.min(list, roundUp(2 * k, 32)) };
  const constants = { ROOM: list, AT_ONCE: 8 };
  return {
    kernel: filterKernel,
    span,
    workgroupsFor: (spans) => spans,
    numbers,
    threads,
    items,
    constants,
  };
}

/** Sorts tiles, or with a `run` merges sorted runs of that length in pairs. */
function merging(
  { config: { bs: threads, ipt: items }, tile }: Search,
  { length, split }: Rows,
  k: number,
  run: number,
): Plan {
  const span = split ? length : 2 * run || tile;
  const team = run ? threads : Math.min(threads, Math.ceil(length / items));
  const [tiles, probes] = [Math.ceil(Math.min(k, span) / tile), Math.min(32, threads >> 1)];
  let step = 1;
  while (step * probes < run) step *= probes;
  const constants = { MERGES: run > 0, PROBES: probes };
  return {
    kernel: tilesKernel,
    span,
    workgroupsFor: (spans) => Math.ceil((spans * tiles) / Math.floor(threads / team)),
    numbers: { team, tiles, run, step },
    threads,
    items,
    constants,
  };
}

function mergingFour({ config: { bs: threads, ipt: items, wgs } }: Search, _: Rows, k: number, run: number): Plan {
  const span = 4 * run;
  const tiles = Math.ceil(Math.min(k, span) / (threads - 1) / items);
  // Each workgroup begins by waiting for its searches, so there are only as many as run at once.
  const most = Math.ceil(wgs / 2);
  const workgroupsFor = (spans: number): number => Math.min(spans * tiles, most);
  return { kernel: mergesKernel, span, workgroupsFor, numbers: { tiles, run, workgroups: most }, threads, items };
}

/** Writes the best `k` entries of each row in order. Each step keeps the best of each span, until one is left. */
export function sortInto(search: Search, given: Rows, k: number, target: Stored | Results): void {
  const { rows } = given;
  for (let from = given, run = given.split ?? 0, turn = 0; ; turn++) {
    const filters = !run && isFiltered(search, from, k);
    const isLong = !search.call.standsIn && !from.split && rows * from.length >= search.config.four;
    const plan = filters ? filtering : isLong && run && from.length > 2 * run ? mergingFour : merging;
    const { kernel, span, workgroupsFor, numbers, ...variant } = plan(search, from, k, run);
    const [kept, spans] = [Math.min(k, span), Math.ceil(from.length / span)];
    const stride = (spans - 1) * kept + Math.min(kept, from.length - (spans - 1) * span);
    const next = spans > 1 ? search.scratch(`runs ${turn % 2}`, rows, stride) : undefined;
    search.call.step(filters ? 'filter' : run ? 'merges' : 'tiles');
    search.dispatch(kernel, {
      ...variant,
      workgroups: workgroupsFor(rows * spans),
      from,
      to: next ?? target,
      numbers: { ...numbers, spans, span, kept, stride },
    });
    if (!next) return;
    from = next;
    // Runs that are much shorter than their spans shrink quicker by the same step again.
    run = filters || 3 * k <= search.tile ? 0 : kept;
  }
}
