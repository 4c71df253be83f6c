import { witness } from '../../api/witness.js';
import { messageOf } from '../../base/errors.js';
import type { Capture, CaptureFile } from '../../protocol/capture.js';
import type { CaptureRecording } from '../../protocol/recording.js';
import { requireCompiles } from '../../shader/compile.js';
import { choices, Mistake } from '../../shader/mistake.js';
import type { Storage } from '../outputs/uses.js';
import { CheckFailure, OutOfMemory, Skip, Unproven } from '../row/errors.js';
import { actionsOfKernel } from './kernels.js';
import { Replay } from './replay.js';
import { ResultCheck } from './result-check.js';
import type { ReplayRow } from './run.js';
import { Schedule } from './schedule.js';
import { excuseOf, judge, some } from './verdict.js';

/** Those that `ab` has checked in this worker. It sets each up many times. */
const checked = new WeakSet<CaptureFile>();

/** What the program's device had and this one has not. Its timestamps are not replayed. */
function lackedBy(device: GPUDevice, { features, limits }: Capture): string[] {
  const own = device.limits as unknown as Record<string, number | undefined>;
  const isShort = ([name, wanted]: [string, number]): boolean =>
    name.startsWith('min') ? Number(own[name]) > wanted : Number(own[name]) < wanted;
  return [
    ...features.filter((name) => name !== 'timestamp-query' && !device.features.has(name)),
    ...Object.entries(limits)
      .filter(isShort)
      .map(([name, wanted]) => `${name} of ${wanted} (it has ${own[name]})`),
  ];
}

/**
 * Engines ask for every feature and limit that an adapter has, and use few. So a capture is tried on any device, and
 * is skipped only if one that lacks something refuses it.
 */
async function load({ state, watch }: ReplayRow, recording: CaptureRecording): Promise<Replay> {
  const { capture, path } = recording.file;
  try {
    const replay = await Replay.load(watch, recording, { canvas: capture.canvas?.$ });
    replay.call(watch.stream.encoder);
    watch.stream.submit();
    await watch.errors.check();
    return replay;
  } catch (error) {
    if (error instanceof Skip || error instanceof OutOfMemory || error instanceof Mistake) throw error;
    watch.stream.discard();
    await watch.errors.take();
    const shaders = Object.values(recording.shaders);
    const lacked = lackedBy(state.device, capture);
    for (const shader of shaders)
      if (shader.captured !== undefined || lacked.length === 0) await requireCompiles(state, shader);
    if (lacked.length === 0)
      throw error instanceof TypeError ? new Mistake(path, `WebGPU refuses it: ${error.message}`) : error;
    const [cause] = messageOf(error).split('\n    at ');
    return state.skip(
      `The adapter lacks what the program had: ${lacked.join(', ')}. ${cause?.split('\n', 2).join(' ')}`,
    );
  }
}

/** A name is a label, `canvas`, or the variable through which a shader writes. */
async function namedOutputs({ outputs }: CaptureRecording, check: ResultCheck): Promise<Set<Storage>> {
  if (outputs.length === 0) return new Set();
  const uses = await check.uses();
  const written = uses.resources.map((resource) => uses.get(resource)).filter(({ writer }) => writer);
  const namesOf = (use: (typeof written)[number]): string[] => [use.resource.label, use.variable ?? ''].filter(Boolean);
  const found = outputs.flatMap(({ name, place }) => {
    const named = written.filter((use) => namesOf(use).includes(name));
    if (named.length > 0) return named.map(({ resource }) => resource);
    throw new Mistake(place, `The frames write no ${name}. ${choices(name, [...new Set(written.flatMap(namesOf))])}`);
  });
  return new Set(found);
}

export async function runCapture(row: ReplayRow, recording: CaptureRecording): Promise<void> {
  const { state, watch, counts, settings } = row;
  const { file, kernel, changed } = recording;
  const { frames, omitted = [] } = file.capture;
  const replay = await load(row, recording);
  if (replay.actions.length === 0) throw new Mistake(file.path, 'Its frames give the GPU no work. Capture others.');
  if (omitted.length > 0)
    witness.doubts.add(`The capture ${file.path} lacks a part of its program. ${omitted.slice(0, 5).join(' ')}`);

  const check = new ResultCheck(watch, replay);
  const outputs = await namedOutputs(recording, check);
  for (const output of outputs) state.output(output);
  const excuse = excuseOf(recording, state.device);
  const verify = async (): Promise<string | undefined> => judge(await check.run(outputs, changed.length === 0), excuse);
  if (file.isCompared && settings.verify && !excuse && !checked.has(file)) {
    await verify().catch((error: unknown) => {
      throw error instanceof Skip ? error : new CheckFailure(`The check failed: ${messageOf(error)}`);
    });
    checked.add(file);
  }

  const timed = kernel === undefined ? undefined : actionsOfKernel(replay.actions, recording, kernel);
  const schedule = new Schedule(state.device, replay, timed);
  schedule.rewind(watch.stream.encoder);
  state.setItems(frames);
  counts.parts = schedule.parts.length;
  const edits = changed.length > 0 ? `, with edits in ${some(changed)}` : '';
  counts.remarks = {
    workload: `${frames} frame${frames > 1 ? 's' : ''} of ${file.capture.source ?? file.name}${edits}`,
  };
  if (!file.isCompared) {
    const test = async (): Promise<void> => {
      schedule.finish(watch.stream.encoder);
      const reason = await verify();
      schedule.rewind(watch.stream.encoder);
      if (reason === undefined) return;
      counts.remarks.unverified_reason ??= reason;
      throw new Unproven(`The replay of ${file.path} is unverified: ${counts.remarks.unverified_reason}`);
    };
    state.test(test, { reset: ({ encoder }) => schedule.rewind(encoder) });
  }
  if (schedule.hasUntimedWork) state.runBeforeEveryIteration(({ encoder }) => schedule.beforePart(encoder));
  await state.run(({ encoder }) => schedule.part(encoder));
}
