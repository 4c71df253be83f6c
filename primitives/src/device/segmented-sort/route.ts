// Where the items lie while they are sorted.
import type { Column } from '../../block/movers.js';
import { isSameType, withoutAssignment } from '../../elements/element-type.js';
import type { DeviceLeaf, Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { bindable, isBindable } from '../begin.js';

/** The merges write in turns to `spare` and to `output`, and end there. One kernel can reach all of each. */
export interface Route {
  readonly input: Sequence;
  readonly output: DeviceLeaf;
  readonly spare: DeviceLeaf;
  /** The copy that then brings the items to the call's output, if that is another. */
  readonly copy?: Column<Sequence>;
}

/** A second scratch vector stands in for an output that cannot hold the items as they are. */
export function routeOf(call: Call, name: string, { input, output }: Column<Sequence>, count: number): Route {
  function scratch(which: string): DeviceLeaf {
    const vector = call.scratch.vector(`${name} ${which}`, withoutAssignment(input.type), count);
    return bindable(call, name, vector, count) as DeviceLeaf;
  }
  const route = { input: bindable(call, name, input, count), spare: scratch('odd') };
  const holdsItems = output.kind === 'device' && isSameType(input.type, output.type) && !output.type.wgsl.assign;
  if (holdsItems && isBindable(output, count)) return { ...route, output };
  const sorted = scratch('even');
  return { ...route, output: sorted, copy: { input: sorted, output } };
}
