import type { State } from '../../api/state.js';
import { witness } from '../../api/witness.js';
import type { Recording } from '../../protocol/recording.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { Misuse } from '../row/errors.js';
import type { WorkCounts } from '../row/work-counts.js';
import { coverageOf } from './coverage.js';
import { Replay } from './replay.js';

const BYTE = { size: 1 };

/** Sets a recording up as a row, and measures it. */
export async function runRecording(
  state: State,
  recording: Recording,
  { errors }: DeviceWatch,
  counts: WorkCounts,
): Promise<void> {
  const replay = new Replay(state, recording);
  await errors.check();
  const coverage = await coverageOf(state, replay);
  // Rejected work writes nothing either, and the rejection is the better explanation.
  await errors.check();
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
  for (const [{ contents, isRead, isOutput }, resource] of replay.storage) {
    if (isRead) state.addReads(BYTE, contents.length);
    if (isOutput) state.output(resource);
  }
  for (const { stored, isChanged, unwritten } of coverage)
    if (isChanged) state.addWrites(BYTE, stored.contents.length * (1 - unwritten));
  counts.remarks = { bytes_estimated: true, workload: [recording.workload, ...gaps].join('; ') };
  if (replay.needsRestoring) state.runBeforeEveryIteration((stream) => replay.restore(stream));
  await state.run((stream) => replay.call(stream));
}
