import type { State } from '../../api/state.js';
import type { Span } from '../../protocol/recording.js';
import type { Replay, Stored } from './replay.js';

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
export async function coverageOf(state: State, replay: Replay): Promise<Coverage[]> {
  const written = [...replay.storage]
    .filter(([stored]) => stored.isWritten)
    .map(([stored, resource]) => {
      const marks = new Uint8Array(stored.toWrite?.count ?? 0);
      return { stored, resource, marks, isChanged: false, unwritten: 0 };
    });
  const probe = async (contentsOf: (stored: Stored) => Uint8Array): Promise<void> => {
    const starts = written.map(({ stored }) => contentsOf(stored));
    for (const [at, { stored }] of written.entries())
      if (starts[at] !== stored.contents) replay.write(stored, starts[at] as Uint8Array);
    replay.call(state.stream);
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
    for (const { stored } of written) replay.write(stored, stored.contents);
  };
  await probe(({ contents }) => contents);
  // A kernel may write what was there already. Where it does not read, other contents tell that apart.
  if (written.some(({ stored, isChanged, unwritten }) => !stored.isRead && (!isChanged || unwritten > 0.5)))
    await probe(({ contents, isRead }) => (isRead ? contents : contents.map((byte) => ~byte)));
  return written;
}
