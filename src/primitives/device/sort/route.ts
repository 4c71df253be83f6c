// Where the items lie between the passes.
import { isSameType, withoutAssignment } from '../../../elements/element-type.js';
import type { Column } from '../../block/movers.js';
import { overlap } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { preserved } from '../begin.js';

/**
 * What each pass reads and writes. Counted from the last, the passes write in turns to the output and to scratch memory.
 * A second scratch vector stands in for an output that cannot hold the items as they are, or is still to be read.
 */
export function routeOf(
  call: Call,
  name: string,
  column: Column<Sequence>,
  count: number,
  passes: number,
): Column<Sequence>[] {
  const { input, output } = column;
  if (passes === 1) return [{ input: preserved(call, name, input, count), output }];

  const spare = (which: string): Sequence =>
    call.scratch.vector(`${name} ${which}`, withoutAssignment(input.type), count);
  const holdsItems = output.kind === 'device' && isSameType(input.type, output.type) && !output.type.wgsl.assign;
  const isRead =
    holdsItems && call.extents.some((extent) => !extent.writes && overlap(extent, { leaf: output, count }));
  let from = input;
  return Array.from({ length: passes }, (_, pass) => {
    const left = passes - 1 - pass;
    const takesOutput = left === 0 || (holdsItems && !(pass === 0 && isRead));
    const step = { input: from, output: left % 2 === 1 ? spare('odd') : takesOutput ? output : spare('even') };
    from = step.output;
    return step;
  });
}
