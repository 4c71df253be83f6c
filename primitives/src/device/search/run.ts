import { type OrderOptions, orderShape } from '../../block/order.js';
import { type ElementType, withoutAssignment } from '../../elements/element-type.js';
import { i32, u32 } from '../../elements/integers.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { constantIterator } from '../../iterators/iterators.js';
import { over, type Range, splitAtChunks } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { chunkLengthFor } from '../../vectors/chunks.js';
import { beginOnDevice, checkCount, preserved } from '../begin.js';
import { checkHolds } from '../capacity.js';
import { assignOnDevice } from '../transform/on-device.js';
import { searchConfig, type SearchConfig } from './config.js';
import { indexKernel, searchKernel, type TreeShape } from './kernel.js';

interface Search {
  readonly items: Sequence;
  readonly count: number;
  readonly needles: Sequence;
  readonly needleCount: number;
  readonly output: Sequence;
  readonly isUpper: boolean;
}

/** Kernels count in 32 bits, with room to round up. */
const MOST_AT_ONCE = 2 ** 31;
/** Samples that are closer than 2^5 items would take most of the time that they save. */
const LEAST_SPACING = 5;

/** Small scalars get a word each. Their values in WGSL stay the same. */
const sampleType = (type: ElementType): ElementType =>
  type.size < 4 && !('fields' in type.layout) ? (type.wgsl.type === 'i32' ? i32 : u32) : withoutAssignment(type);

/** Builds the index of a piece of the items, if it is worth one. Gives what passes both to a kernel. */
function treeOver(call: Call, job: Search, piece: Range, config: SearchConfig): (args: Arguments) => TreeShape {
  const { bs, node, leaf, nps } = config;
  const type = sampleType(job.items.type);
  const bits = Math.max(Math.ceil(Math.log2(piece.count)), config.top + leaf);
  const mostSamples = Math.min(nps && job.needleCount / nps, chunkLengthFor(call.device, type) / 2);
  const mostBits = Math.min(Math.log2(mostSamples), bits - Math.max(leaf, LEAST_SPACING));
  const levels = Math.max(0, Math.floor((mostBits - config.top) / node));
  const sampleBits = config.top + levels * node;
  const whole = { start: 0, count: 2 << sampleBits };
  const index = levels > 0 ? call.scratch.vector('index', type, whole.count) : undefined;
  const pass = (args: Arguments): TreeShape => {
    args.parameter('bits', bits);
    args.parameter('sample_bits', sampleBits);
    const items = args.operand(job.items, piece);
    return {
      bs,
      top: config.top,
      node,
      items,
      index: index && args.operand(index, whole),
      limit: args.count(piece, call.limit),
    };
  };
  if (index) {
    const args = new Arguments();
    call.dispatch(indexKernel, args, pass(args), Math.ceil(whole.count / bs));
  }
  return pass;
}

/** A needle's bound is the sum of its bounds in the pieces, each of which lies in one chunk. */
function searchPieces(call: Call, job: Search, order: OrderOptions<never>): void {
  const { items, needles, needleCount, isUpper } = job;
  const config = searchConfig(call.traits, items.type, needleCount, call.options.config);
  const { bs, ipt, wgs, leaf } = config;
  const pieces = splitAtChunks(deviceLeaves(readAccesses(items)), job.count, MOST_AT_ONCE);
  const sums = pieces.length > 1 ? call.scratch.vector('bounds', u32, needleCount) : undefined;
  for (const piece of pieces) {
    const passTree = treeOver(call, job, piece, config);
    const output = sums && piece !== pieces.at(-1) ? sums : job.output;
    const earlier = piece.start > 0 ? sums : undefined;
    const leaves = deviceLeaves(writeAccesses(output, readAccesses(needles, earlier && readAccesses(earlier))));
    for (const range of splitAtChunks(leaves, needleCount, MOST_AT_ONCE)) {
      const args = new Arguments();
      const coverage = { ...range, singly: true };
      args.parameter('needles', range.count);
      const shape = {
        tree: passTree(args),
        ipt,
        leaf,
        isUpper,
        order: orderShape(args, items.type, order),
        needles: args.operand(needles, coverage),
        earlier: earlier && args.operand(earlier, coverage),
        output: args.output(output, coverage),
      };
      const workgroups = Math.min(Math.ceil(range.count / (bs * ipt)), wgs, call.traits.mostWorkgroups);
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
