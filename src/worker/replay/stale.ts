import { isReference, type Reference } from '../../protocol/capture.js';
import { type Declarations, declarationsOf } from '../../shader/declarations.js';
import { isTexture } from '../outputs/uses.js';
import type { Action } from './actions.js';
import { type Entry, stagesOf, storageOf } from './bind-groups.js';
import { copyAll, twinOf } from './checkpoint.js';
import type { Recorder, Replay } from './replay.js';

/** A texture, or a range of a buffer. */
interface Region {
  readonly index: number;
  readonly offset?: number;
  readonly size?: number;
}

type Dispatch = Action & { kind: 'dispatch' };

/** What a dispatch's shader, as it was captured, reads and what it only writes. */
function accessesOf(
  { recording }: Replay,
  { state }: Dispatch,
  shader: Declarations,
  entryPoint?: string,
): { read: number[]; written: Region[] } {
  const entry = shader.entries.find(({ name }) => name === (entryPoint ?? name));
  const [read, written] = [[] as number[], [] as Region[]];
  for (const { name, group, binding } of shader.bindings) {
    const [, , set, offsets] = state.findLast(([method, at]) => method === 'setBindGroup' && at === group) ?? [];
    const object = isReference(set) ? recording.objects[set.$] : undefined;
    const entries = object?.kind === 'bindGroup' ? (object.descriptor.entries as Entry[]) : [];
    const [access, resource] = [entry?.accesses.get(name), entries.find((each) => each.binding === binding)?.resource];
    if (!resource || !(access?.isRead || access?.isWritten)) continue;
    const { buffer = resource as Reference, ...range } = resource as Omit<Region, 'index'> & { buffer?: Reference };
    for (const index of storageOf(recording.objects, buffer)) {
      if (access.isRead || (Array.isArray(offsets) && offsets.length > 0)) read.push(index);
      else written.push({ ...range, index });
    }
  }
  return { read, written };
}

async function staleRegionsOf(replay: Replay): Promise<Region[]> {
  const [seen, stale, shaders] = [new Set<number>(), [] as Region[], new Map<string, Declarations | undefined>()];
  for (const action of replay.actions) {
    if ([...action.reads, ...action.writes].every((index) => seen.has(index))) continue;
    const [pipeline] = action.kind === 'dispatch' ? action.launches.keys() : [];
    const [{ code, entryPoint } = { code: '' }] =
      pipeline === undefined ? [] : stagesOf(replay.recording, pipeline, true);
    if (code && !shaders.has(code)) shaders.set(code, await declarationsOf(code).catch(() => undefined));
    const shader = shaders.get(code);
    const { read, written } = shader
      ? accessesOf(replay, action as Dispatch, shader, entryPoint)
      : { read: [...action.reads, ...action.writes], written: [] };
    for (const index of read) seen.add(index);
    stale.push(...written.filter(({ index }) => !seen.has(index)));
    for (const { index } of written) seen.add(index);
  }
  return stale;
}

/**
 * Often a frame writes what the one before it wrote, so an edit that leaves work undone would still find the right
 * output in place. This clears what the actions first use only to write. It gives nothing if there is no such thing.
 */
export async function staleClearerOf(device: GPUDevice, replay: Replay): Promise<Recorder | undefined> {
  const clears = (await staleRegionsOf(replay)).map(({ index, offset = 0, size }): Recorder => {
    const resource = replay.objects.storage(index);
    if (!isTexture(resource)) return (encoder) => encoder.clearBuffer(resource, offset, size ?? resource.size - offset);
    const blank = twinOf(device, resource);
    return (encoder) => copyAll(encoder, blank, resource);
  });
  return clears.length > 0 ? (encoder) => clears.forEach((clear) => clear(encoder)) : undefined;
}
