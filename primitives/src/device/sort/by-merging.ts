// The passes of a merge sort: one that sorts each tile, and those that merge the runs until one is left.
import type { OrderOptions } from '../../block/order.js';
import type { Call } from '../../launch/call.js';
import { bindable, isBindable } from '../begin.js';
import { type MergeConfig, tileOf } from '../merge/config.js';
import { type MergedColumn, mergePass } from '../merge/pass.js';
import { type Columns, listed } from './job.js';
import { routeOf } from './route.js';

interface Method {
  readonly order: OrderOptions<never>;
  readonly config: MergeConfig;
  /** The passes stop at runs of this length or more. Default: at one run. */
  readonly runLength?: number;
}

export function sortByMerging(call: Call, job: Columns & { readonly count: number }, method: Method): void {
  const { count } = job;
  const { order, config, runLength = count } = method;
  const runs = [1];
  for (let run = config.first * tileOf(config); run < runLength; run *= config.ways) runs.push(run);

  const routes = listed(job).map((column, at) => {
    const name = at ? 'values' : 'keys';
    const mayHold = column.output.kind === 'device' && isBindable(column.output, count);
    return routeOf(call, name, column, count, runs.length, mayHold).map(({ input, output }) => ({
      inputs: [bindable(call, name, input, count)] as const,
      output,
    }));
  });
  runs.forEach((run, pass) => {
    call.step(pass ? `runs of ${run}` : 'tiles');
    const columns = routes.map((route) => route[pass] as MergedColumn);
    // What a pass wrote last may still be in the cache, so the next starts there.
    mergePass(call, { columns, counts: [count], order, config, run, backwards: config.rev > 0 && pass % 2 === 1 });
  });
}
