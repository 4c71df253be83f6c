import type { Column } from '../../block/movers.js';
import { u32 } from '../../elements/integers.js';
import { deviceLeaves, readAccesses } from '../../iterators/accesses.js';
import { splitAtChunks } from '../../iterators/ranges.js';
import { advance, type Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { blockOf, copyOf, fitTwoBindings, insertBlocks } from '../blocks.js';
import { listed } from '../sort/job.js';
import { assignOnDevice } from '../transform/on-device.js';
import { type Segments, sortSegments } from './run.js';

/** Where one kernel cannot reach all items or all offsets, this sorts what two blocks have of a block of segments at a time. */
export function sortAnyLength(call: Call, job: Segments): void {
  const { count, segments } = job;
  const inputs = listed(job).map(({ input }) => input);
  // Narrow items are sorted in a word each.
  const block = blockOf(call, [...inputs, { type: u32 }]);
  const ofOffsets = blockOf(call, deviceLeaves(readAccesses(job.offsets)));
  if (count <= 2 * block && fitTwoBindings(call, inputs, count) && segments < 2 * ofOffsets) {
    return sortSegments(call, job);
  }

  const held = inputs.map((input, at) => copyOf(call, `all ${at}`, input, count, call.limit));
  for (const some of splitAtChunks([], segments, ofOffsets)) {
    const part = { ...job, offsets: advance(job.offsets, some.start), segments: some.count };
    insertBlocks(count, count, Math.min(block, Math.ceil(count / 2)), (traveller, start, next) => {
      const both = traveller.count + next;
      const [keys, values] = held.map((all, at) => {
        const output = advance(all, start);
        return { input: copyOf(call, `blocks ${at}`, output, both), output };
      }) as [Column<Sequence>, Column<Sequence>?];
      sortSegments(call, { ...part, keys, values, start, count: both });
    });
  }
  listed(job).forEach(({ output }, at) => {
    assignOnDevice(call, [held[at] as Sequence, output], count, undefined, call.limit);
  });
}
