import type { State } from '../../api/state.js';
import type { CapturedBuffer } from '../../protocol/capture.js';
import type { ShaderRecording, Span, Stored } from '../../protocol/recording.js';
import type { Replay } from './replay.js';

export interface Coverage {
  readonly stored: Stored;
  readonly isChanged: boolean;
  /** The share of the items to write that a call leaves as they were. */
  readonly unwritten: number;
}

function markChanges({ offset, stride }: Span, before: Uint8Array, after: Uint8Array, marks: Uint8Array): void {
  for (let item = 0, start = offset; item < marks.length; item++, start += stride) {
    for (let at = start; at < start + stride && !marks[item]; at++) if (before[at] !== after[at]) marks[item] = 1;
  }
}

/** What a call writes, found by making one. It leaves the resources as they were. */
export async function coverageOf(state: State, replay: Replay, recording: ShaderRecording): Promise<Coverage[]> {
  const write = ({ index }: Stored, bytes: Uint8Array): void => {
    for (const piece of (recording.objects[index] as CapturedBuffer).contents ?? [])
      replay.uploader.put(replay.objects.storage(index), piece, bytes);
  };
  const written = recording.stored
    .filter(({ isWritten }) => isWritten)
    .map((stored) => {
      const resource = replay.objects.storage(stored.index);
      const marks = new Uint8Array(stored.toWrite?.count ?? 0);
      return { stored, resource, marks, isChanged: false, unwritten: 0 };
    });
  const probe = async (contentsOf: (stored: Stored) => Uint8Array): Promise<void> => {
    const starts = written.map(({ stored }) => contentsOf(stored));
    for (const [at, { stored }] of written.entries())
      if (starts[at] !== stored.contents) write(stored, starts[at] as Uint8Array);
    replay.call(state.stream.encoder);
    for (const [at, each] of written.entries()) {
      const { stored, marks } = each;
      const [before, after] = [starts[at] as Uint8Array, await state.read(each.resource, Uint8Array)];
      each.isChanged ||= after.some((byte, place) => byte !== before[place]);
      if (!stored.toWrite) continue;
      markChanges(stored.toWrite, before, after, marks);
      let changed = 0;
      for (let item = 0; item < marks.length; item++) changed += marks[item] as number;
      each.unwritten = 1 - changed / marks.length;
    }
    for (const { stored } of written) write(stored, stored.contents);
  };
  await probe(({ contents }) => contents);
  // A kernel may write what was there already. Where it does not read, other contents tell that apart.
  if (written.some(({ stored, isChanged, unwritten }) => !stored.isRead && (!isChanged || unwritten > 0.5)))
    await probe(({ contents, isRead }) => (isRead ? contents : contents.map((byte) => ~byte)));
  return written;
}
