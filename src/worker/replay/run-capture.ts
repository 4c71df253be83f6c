import { witness } from '../../api/witness.js';
import { messageOf } from '../../base/errors.js';
import type { CaptureFile } from '../../protocol/capture.js';
import type { CaptureRecording } from '../../protocol/recording.js';
import { choices, Mistake } from '../../shader/mistake.js';
import type { Storage, Use } from '../outputs/uses.js';
import { CheckFailure, Skip, Unproven } from '../row/errors.js';
import { actionsOfKernel } from './kernels.js';
import { loadCapture } from './load.js';
import type { Replay } from './replay.js';
import { ResultCheck } from './result-check.js';
import type { ReplayRow } from './row.js';
import { Schedule } from './schedule.js';
import { staleClearerOf } from './stale.js';
import { excuseOf, judge, shortened, some } from './verdict.js';

/** Throws if the last replay was wrong, and gives the reason if it is unverified. */
type Verify = () => Promise<string | undefined>;

/** `ab` sets a capture up many times, and checks it once. Each has the reason why it is unverified, if it is. */
const checked = new WeakMap<CaptureFile, string | undefined>();

/** A name is a label, `canvas`, or the variable through which a shader writes. */
async function namedOutputs({ outputs }: CaptureRecording, check: ResultCheck): Promise<Set<Storage>> {
  if (outputs.length === 0) return new Set();
  const uses = await check.uses();
  const written = uses.resources.map((resource) => uses.get(resource)).filter(({ writer }) => writer);
  const namesOf = ({ resource, variable = '' }: Use): string[] => [resource.label, variable].filter(Boolean);
  const found = outputs.flatMap(({ name, place }) => {
    const named = written.filter((use) => namesOf(use).includes(name));
    if (named.length > 0) return named.map(({ resource }) => resource);
    throw new Mistake(place, `The frames write no ${name}. ${choices(name, [...new Set(written.flatMap(namesOf))])}`);
  });
  return new Set(found);
}

async function verifierOf(
  { state, watch, adapter }: ReplayRow,
  replay: Replay,
  recording: CaptureRecording,
  compare: (triesAgain: boolean) => ReturnType<ResultCheck['run']>,
): Promise<Verify> {
  const excuse = excuseOf(recording, adapter);
  if (recording.changed.length === 0) return async () => judge(await compare(true), excuse);
  const clear = await staleClearerOf(state.device, replay);
  return async () => {
    const reason = judge(await compare(false), excuse);
    if (reason !== undefined || !clear) return reason;
    replay.start.restore(watch.stream.encoder);
    clear(watch.stream.encoder);
    replay.call(watch.stream.encoder);
    const cleared = judge(await compare(false), excuse);
    return cleared && `without what earlier frames left in its outputs, ${cleared}`;
  };
}

async function checkOnce(file: CaptureFile, verify: Verify): Promise<string | undefined> {
  try {
    if (!checked.has(file)) checked.set(file, await verify());
    return checked.get(file);
  } catch (error) {
    throw error instanceof Skip ? error : new CheckFailure(`The check failed: ${messageOf(error)}`);
  }
}

function workloadOf({ file: { capture, name }, changed }: CaptureRecording): string {
  const edits = changed.length > 0 ? `, with edits in ${some(changed)}` : '';
  return `${capture.frames} ${capture.frames > 1 ? 'frames' : 'frame'} of ${shortened(capture.source ?? name)}${edits}`;
}

export async function runCapture(row: ReplayRow, recording: CaptureRecording): Promise<void> {
  const { state, watch, counts, settings, isInspected } = row;
  const { file, kernel, changed } = recording;
  const { frames, canvas, omitted = [] } = file.capture;
  const replay = await loadCapture(row, recording);
  if (replay.actions.length === 0) throw new Mistake(file.path, 'Its frames give the GPU no work. Capture others.');
  if (omitted.length > 0)
    witness.doubts.add(`The capture ${file.path} lacks a part of its program. ${shortened(omitted.join(' '))}`);
  // An edit may be in any shader, so outputs are compared for the whole of the frames.
  const timed = kernel === undefined || isInspected ? undefined : actionsOfKernel(replay.actions, recording, kernel);
  state.setItems(frames);
  counts.remarks = { workload: workloadOf(recording) };

  const check = new ResultCheck(watch, replay, canvas?.$);
  const outputs = await namedOutputs(recording, check);
  for (const output of outputs) state.output(output);
  const isChecked = settings.verify && !isInspected && !(file.isCompared && changed.length > 0);
  const verify = isChecked && (await verifierOf(row, replay, recording, (again) => check.run(outputs, again)));
  const reason = verify && file.isCompared && (await checkOnce(file, verify));
  if (reason) counts.remarks.unverified_reason = reason;

  const schedule = new Schedule(state.device, replay, timed);
  schedule.rewind(watch.stream.encoder);
  counts.parts = schedule.parts.length;
  if (isInspected) schedule.beforeLaterCalls = await staleClearerOf(state.device, replay);
  if (verify && !file.isCompared) {
    const test = async (): Promise<void> => {
      schedule.finish(watch.stream.encoder);
      const doubt = await verify();
      schedule.rewind(watch.stream.encoder);
      if (doubt === undefined) return;
      counts.remarks.unverified_reason ??= doubt;
      throw new Unproven(`The replay of ${file.path} is unverified: ${counts.remarks.unverified_reason}`);
    };
    state.test(test, { reset: ({ encoder }) => schedule.rewind(encoder) });
  }
  if (schedule.hasUntimedWork) state.runBeforeEveryIteration(({ encoder }) => schedule.beforePart(encoder));
  await state.run(({ encoder }) => schedule.part(encoder));
}
