// The passes of a merge sort: one that sorts each tile, and those that merge the runs until one is left.
import type { Column } from '../../block/movers.js';
import { type Range, splitAtChunks } from '../../iterators/ranges.js';
import { advance, type Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { bindable, isBindable } from '../begin.js';
import { blockOf, copyOf, fitTwoBindings } from '../blocks.js';
import { mergeBlocks } from '../merge/blocks.js';
import { type MergeConfig, mergeConfig, tileOf } from '../merge/config.js';
import { type MergedColumn, mergePass } from '../merge/pass.js';
import { type Items, listed } from './job.js';
import { routeOf } from './route.js';

function sortRange(call: Call, given: Column<Sequence>[], { start, count }: Range, config: MergeConfig): void {
  const runs = [1];
  for (let run = tileOf(config); run < count; run *= config.ways) runs.push(run);

  const routes = given.map((column, at) => {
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
    mergePass(call, { columns, counts: [count], config, run, start });
  });
}

export function sortByMerging(call: Call, job: Items): void {
  const { count } = job;
  const inputs = listed(job).map(({ input }) => input);
  const types = inputs.map(({ type }) => type);
  const config = mergeConfig(call, 'sort', types, count);
  if (fitTwoBindings(call, inputs, count)) return sortRange(call, listed(job), { start: 0, count }, config);

  const held = listed(job).map(({ input, output }, at) => ({
    inputs: [copyOf(call, `all ${at}`, input, count, call.limit)] as const,
    output,
  }));
  for (const block of splitAtChunks([], count, blockOf(call, inputs))) {
    const columns = held.map(({ inputs: [all] }, at) => {
      const output = advance(all, block.start);
      return { input: copyOf(call, `a ${at}`, output, block.count), output };
    });
    sortRange(call, columns, block, config);
  }
  call.step('blocks');
  mergeBlocks(call, held, [count, 0], { ...config, ways: 2 });
}
