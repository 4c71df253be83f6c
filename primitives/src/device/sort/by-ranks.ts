// A short range would spend its time waiting for the dispatch of each pass.
import { itemCount } from '../../block/count.js';
import { threadGroups } from '../../block/groups.js';
import type { Column } from '../../block/movers.js';
import { orderedForm } from '../../block/ordered.js';
import { part, verbatim } from '../../codegen/part.js';
import { sourceOf } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { wordsOf } from '../../elements/words.js';
import type { DeviceLeaf } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import type { Traits } from '../../tuning/traits.js';
import { isBindable, preserved } from '../begin.js';
import source from './by-ranks.wgsl';
import { loading } from './columns.js';
import { listed, type SortJob } from './job.js';

interface RanksShape {
  readonly threads: number;
  readonly bits: SortJob['bits'];
  readonly columns: readonly Column<Operand>[];
  readonly limit: Limit | undefined;
}

/** The items that a workgroup places, as in by-ranks.wgsl. */
const OWN = 63;

/** The work grows with the square of the length, so it takes a GPU with room to spare. */
const mostItems = ({ isSoftware, isNvidia }: Traits): number => (isSoftware ? 512 : isNvidia ? 8192 : 4096);

const kernel: Generator<RanksShape> = {
  name: 'sort: ranks',
  generate(program, { threads, bits: [first, end], columns, limit }) {
    const { input: keys } = columns[0] as Column<Operand>;
    const site = singleSite(program, 'position');
    for (const { input, output } of columns) writeItems(site, output, sourceOf({ ...site, pack: 'item' }, input));
    const ends = `${loading(program, 'keys', keys)}\nfn move_item(item: u32, position: u32) {\n${site.body}\n}`;
    const words = wordsOf(keys.type);
    return part(source, {
      constants: { BATCH: 16 / words, KEY_WORDS: words, FIRST_BIT: first, END_BIT: end },
      needs: [
        verbatim(ends),
        orderedForm(keys.type),
        threadGroups({ kind: 'portable', lanes: 32, threads }),
        itemCount(program, limit),
      ],
    });
  },
};

/** Gives false, and does nothing, unless the range is short and one dispatch can reach all of it. */
export function sortByRanks(call: Call, job: SortJob): boolean {
  const { count, bits } = job;
  // A config has the parameters of passes, and a stand-in serves any length.
  if (count > mostItems(call.traits) || call.standsIn || Object.keys(call.options.config ?? {}).length > 0)
    return false;
  const isWhole = call.extents.every(
    (each) => each.reach !== undefined || isBindable(each.leaf as DeviceLeaf, each.count),
  );
  if (!isWhole) return false;
  const [args, all] = [new Arguments(), { start: 0, count, singly: true }];
  args.parameter('invert', -job.descending);
  const columns = listed(job).map(({ input, output }, at) => ({
    input: args.operand(preserved(call, at ? 'values' : 'keys', input, count), all),
    output: args.output(output, all),
  }));
  const shape = { threads: call.traits.usualThreads, bits, columns, limit: args.count(all, call.limit) };
  if (!call.fits(args)) return false;
  call.dispatch(kernel, args, shape, Math.ceil(count / OWN));
  return true;
}
