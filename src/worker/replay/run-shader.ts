import { witness } from '../../api/witness.js';
import type { ShaderRecording } from '../../protocol/recording.js';
import { Misuse } from '../row/errors.js';
import { coverageOf } from './coverage.js';
import { Replay } from './replay.js';
import type { ReplayRow } from './row.js';

const BYTE = { size: 1 };

export async function runShader({ state, watch, counts }: ReplayRow, recording: ShaderRecording): Promise<void> {
  const isSpoilt = (index: number): boolean =>
    recording.stored.some((each) => each.index === index && each.isRead && each.isWritten);
  const replay = await Replay.load(watch, recording, { isSpoilt });
  const coverage = await coverageOf(state, replay, recording);
  // Rejected work writes nothing either, and the rejection is the better explanation.
  await watch.errors.check();
  if (!coverage.some(({ isChanged }) => isChanged)) throw new Misuse(recording.ifIdle);
  const areNamed = coverage.some(({ stored }) => stored.isOutput);
  const gaps = coverage
    .filter(({ stored, unwritten }) => unwritten > 0.5 && (stored.isOutput || !areNamed))
    .map(({ stored, unwritten }) => {
      const share = `${Math.floor(100 * unwritten)}% of ${stored.label}`;
      return `leaves ${share} ${stored.isRead ? 'unchanged' : 'unwritten'}`;
    });
  for (const gap of gaps) witness.doubts.add(`${gap}. ${recording.ifSparse}`);

  state.setItems(recording.items);
  for (const { index, contents, isRead, isOutput } of recording.stored) {
    if (isRead) state.addReads(BYTE, contents.length);
    if (isOutput) state.output(replay.objects.storage(index));
  }
  for (const { stored, isChanged, unwritten } of coverage)
    if (isChanged) state.addWrites(BYTE, stored.contents.length * (1 - unwritten));
  counts.remarks = { bytes_estimated: true, workload: [recording.workload, ...gaps].join('; ') };
  if (!replay.start.isEmpty) state.runBeforeEveryIteration(({ encoder }) => replay.start.restore(encoder));
  await state.run(({ encoder }) => replay.call(encoder));
}
