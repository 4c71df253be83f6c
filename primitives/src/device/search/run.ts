import { type OrderOptions, orderShape } from '../../block/order.js';
import { u32 } from '../../elements/integers.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import { type Coverage, FIRST_ONLY, over, splitAtChunks } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginOnDevice, checkCount, preserved } from '../begin.js';
import { checkHolds } from '../capacity.js';
import { assignOnDevice } from '../transform/on-device.js';
import { searchConfig } from './config.js';
import { indexKernel, searchKernel, type TreeShape } from './kernel.js';
import { treeOver } from './tree.js';

interface Search {
  readonly items: Sequence;
  readonly count: number;
  readonly needles: Sequence;
  readonly needleCount: number;
  readonly output: Sequence;
  readonly isUpper: boolean;
}

/** Kernels count in 32 bits, with room to round up. */
const MOST_AT_ONCE = 0x8000_0000;
/** The most workgroups that build an index. Each first looks at the needles. */
const INDEXERS = 1024;

/** A needle's bound is the sum of its bounds in the pieces, each of which lies in one chunk. */
function searchPieces(call: Call, job: Search, order: OrderOptions<never>): void {
  const { items, needles, needleCount, isUpper } = job;
  const config = searchConfig(call.traits, items.type, job.count, needleCount, call.options.config);
  const { bs, ipt, wgs, top, node, leaf } = config;
  const pieces = splitAtChunks(deviceLeaves(readAccesses(items)), job.count, MOST_AT_ONCE);
  const sums = pieces.length > 1 ? call.scratch.vector('bounds', u32, needleCount) : undefined;
  for (const piece of pieces) {
    const { depths, index } = treeOver(call, items.type, piece.count, needleCount, config);
    const passTree = (args: Arguments, coverage: Coverage): TreeShape => {
      args.parameter('needles', coverage.count);
      for (const [name, depth] of depths) args.parameter(name, depth);
      return {
        bs,
        node,
        order: orderShape(args, items.type, order),
        items: args.operand(items, piece),
        needles: args.operand(needles, coverage),
        index: index && args.operand(index, { start: 0, count: index.vector.length }),
        depth: index && args.operand({ ...index, type: u32 }, FIRST_ONLY),
        limit: args.count(piece, call.limit),
      };
    };
    const output = sums && piece !== pieces.at(-1) ? sums : job.output;
    const earlier = piece.start > 0 ? sums : undefined;
    const leaves = deviceLeaves(writeAccesses(output, readAccesses(needles, earlier && readAccesses(earlier))));
    const ranges = splitAtChunks(leaves, needleCount, MOST_AT_ONCE).map((range) => ({ ...range, singly: true }));
    if (index) {
      const args = new Arguments();
      const longest = ranges.reduce((most, range) => (range.count > most.count ? range : most));
      call.dispatch(
        indexKernel,
        args,
        passTree(args, longest),
        Math.min(Math.ceil(index.vector.length / bs), INDEXERS),
      );
    }
    for (const coverage of ranges) {
      const args = new Arguments();
      args.parameter('tile', bs * ipt);
      const shape = {
        tree: passTree(args, coverage),
        top,
        leaf,
        isUpper,
        earlier: earlier && args.operand(earlier, coverage),
        output: args.output(output, coverage),
      };
      const workgroups = Math.min(Math.ceil(coverage.count / (bs * ipt)), wgs, call.traits.mostWorkgroups);
      call.dispatch(searchKernel, args, shape, workgroups);
    }
  }
}

export function runSearch(
  recorder: Recorder | undefined,
  job: Search,
  options: AlgorithmOptions & OrderOptions<never>,
): void {
  const { count, needleCount, output } = job;
  checkCount('search', count);
  checkHolds('A bound', output, count);
  const outputs = over(writeAccesses(output), needleCount);
  const inputs = [
    ...over(readAccesses(job.items), count, 'anyhow'),
    ...over(readAccesses(job.needles), needleCount, 'exactly'),
  ];
  const call = beginOnDevice('search', [...inputs, ...outputs], options);
  if (needleCount > 0 && outputs.some(({ writes }) => writes)) {
    if (count === 0) assignOnDevice(call, [constantIterator(u32, 0).sequence, output], needleCount);
    else searchPieces(call, { ...job, items: preserved(call, 'items', job.items, count) }, options);
  }
  call.finish(recorder);
}
