// What follows from the order in which actions read and write.
import type { CapturedObject } from '../../protocol/capture.js';
import type { Action, Upload } from './actions.js';

/** An upload into what nothing has used yet is input, like the contents. It is made once, and is in no call's time. */
export function withoutInputs(all: readonly Action[]): { inputs: Upload[]; actions: Action[] } {
  const [inputs, actions, used] = [[] as Upload[], [] as Action[], new Set<number>()];
  for (const action of all) {
    if (action.kind === 'upload' && ![...action.writes].some((index) => used.has(index))) inputs.push(action.upload);
    else {
      actions.push(action);
      for (const index of [...action.reads, ...action.writes]) used.add(index);
    }
  }
  return { inputs, actions };
}

/** What must be put back before the actions can run again. */
export function spoiltBy(actions: readonly Action[], objects: readonly CapturedObject[]): number[] {
  const [seen, written, renewed] = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (const action of actions) {
    for (const index of action.reads) seen.add(index);
    for (const index of action.kind === 'render' ? action.cleared : []) if (!seen.has(index)) renewed.add(index);
    for (const index of action.writes) for (const set of [seen, written]) set.add(index);
  }
  return [...written].filter((index) => {
    const object = objects[index];
    // Only the host reads such a buffer.
    if (object?.kind === 'buffer') return !(object.descriptor.usage & GPUBufferUsage.MAP_READ);
    if (object?.kind !== 'texture') return false;
    // A pass clears one layer of one level.
    return !renewed.has(index) || object.descriptor.size[2] > 1 || (object.descriptor.mipLevelCount ?? 1) > 1;
  });
}

/** These resources, and all that is computed from them. */
export function downstreamOf(actions: readonly Action[], sources: Iterable<number>): Set<number> {
  const reached = new Set(sources);
  for (const { reads, writes } of actions)
    if ([...reads].some((index) => reached.has(index))) for (const index of writes) reached.add(index);
  return reached;
}

/** The buffers into which queries are resolved, and those into which that is copied. */
export function queryResultsOf(actions: readonly Action[]): Set<number> {
  const transfers = actions.filter((action) => action.kind === 'transfer');
  const resolves = transfers.filter(({ command }) => command[0] === 'resolveQuerySet');
  return downstreamOf(
    transfers,
    resolves.flatMap(({ writes }) => [...writes]),
  );
}
