import type { Params } from '../../api/params.js';
import { candidates } from './candidates.js';
import { FINALISTS, isDecided, ROUNDS, runFinals, winner } from './finals.js';
import type { SearchRecord, TunedGroup } from './generated/tuned.js';
import { type Meter, Stopped } from './meter.js';
import { race } from './race.js';
import { restoreVariants, scoreOf, searchRecordOf } from './record.js';
import { DefaultFailed, Search, type WeightedRow } from './search.js';
import type { Space } from './space.js';

/** One group, ready to be searched. */
export interface Task {
  readonly id: string;
  readonly rows: readonly WeightedRow[];
  readonly space: Space;
  readonly baseline: Params;
  readonly start?: Params;
  /** Whether its variants can compile while earlier ones are measured. */
  readonly compilesAhead?: boolean;
  readonly seed: number;
  readonly settings: SearchRecord['settings'];
}

export type Stage = 'search' | 'finals';

export interface GroupOptions {
  readonly meter: Meter;
  readonly deadline: number;
  readonly earlier?: SearchRecord;
  /** Is told the group as it would be saved if the search ended now. */
  onProgress(stage: Stage, group: TunedGroup): unknown;
}

// Dawn compiles two at a time.
const VARIANTS_AHEAD = 3;
const MOST_FOR_FINALS = 0.45;
// Costs are the least that were seen, so a pass usually takes longer.
const COST_MARGIN = 1.3;

/** Tries variants while there is time for one more, and for the finals after it. Says whether it tried them all. */
async function explore(search: Search, task: Task, onVariant: () => unknown): Promise<boolean> {
  const { meter, deadline } = search;
  const most = MOST_FOR_FINALS * (deadline - meter.now());
  let tried = 0;
  let lastSecs = 0;
  const drawn = candidates(search, task.space, task.seed, task.start);
  const queue: Params[] = [];
  function draw(): Params | undefined {
    for (let next; queue.length <= (task.compilesAhead ? VARIANTS_AHEAD : 0) && !(next = drawn.next()).done;)
      queue.push(next.value);
    return queue.shift();
  }
  for (let params = draw(); params; params = draw()) {
    const reserve = Math.min(most, COST_MARGIN * ROUNDS * (FINALISTS + 1) * search.cost());
    const start = meter.now();
    if (tried++ > 0 && start + Math.max(lastSecs, search.cost()) + reserve > deadline) return false;
    meter.expect?.([...queue]);
    const variant = await race(search, params).finally(() => meter.expect?.([]));
    search.add(variant);
    if (variant.reason === undefined) lastSecs = meter.now() - start;
    await onVariant();
  }
  return true;
}

/** Gives nothing if it is stopped before the default is measured. */
export async function tuneGroup(task: Task, options: GroupOptions): Promise<TunedGroup | undefined> {
  const { id, space, baseline, settings } = task;
  const search = new Search(options.meter, baseline, options.deadline);
  const allowed = space.countAllowed();
  let exhausted = false;

  const snapshot = (finished: boolean): TunedGroup => {
    const { rows, variants } = searchRecordOf(search, task.rows);
    const ranges = space.ranges as SearchRecord['ranges'];
    const record = { settings, baseline, ranges, allowed, exhausted, rows, variants };
    const confirmed = winner(search);
    if (confirmed) return { id, params: confirmed.params, verdict: finished ? 'tuned' : 'unfinished', search: record };
    if (finished) return { id, params: baseline, verdict: 'default', search: record };
    const best = variants.find((variant) => variant.status === 'ranked' && scoreOf(variant) > 1);
    return { id, params: best?.params ?? baseline, verdict: 'unfinished', search: record };
  };
  const report = (stage: Stage) => () => options.onProgress(stage, snapshot(false));

  try {
    await search.measureDefault(task.rows);
    for (const variant of options.earlier ? restoreVariants(options.earlier, search.rows) : []) {
      if (space.has(variant.params)) search.add(variant);
    }
    await report('search')();
    exhausted = await explore(search, task, report('search'));
    await report('finals')();
    await runFinals(search, report('finals'));
    return snapshot(true);
  } catch (error) {
    if (error instanceof DefaultFailed) return { id, params: {}, verdict: 'failed', reason: error.message };
    if (!(error instanceof Stopped)) throw error;
    return search.rows.length === 0 ? undefined : snapshot(isDecided(search));
  }
}
