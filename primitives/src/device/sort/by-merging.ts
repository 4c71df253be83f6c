// The passes of a merge sort: one that sorts each tile, and those that merge the runs until one is left.
import type { OrderOptions } from '../../block/order.js';
import type { Call } from '../../launch/call.js';
import { bindable, isBindable } from '../begin.js';
import { mergeConfig, tileOf } from '../merge/config.js';
import { type MergedColumn, mergePass } from '../merge/pass.js';
import { listed, type SortJob } from './job.js';
import { routeOf } from './route.js';

export function sortByMerging(call: Call, job: SortJob): void {
  const { count } = job;
  const types = listed(job).map(({ input }) => input.type);
  const config = mergeConfig(call, 'sort', types, count);
  const runs = [1];
  for (let run = tileOf(config); run < count; run *= config.ways) runs.push(run);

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
    mergePass(call, { columns, counts: [count], order: call.options as OrderOptions, config, run });
  });
}
