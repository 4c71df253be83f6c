import type { CapturedObject, CapturedPlain, Descriptor } from '../../protocol/capture.js';
import type { CaptureRecording } from '../../protocol/recording.js';
import { withoutHash } from '../../results/kernel-labels.js';
import { Mistake } from '../../shader/mistake.js';
import { type Kernel, KernelList } from '../kernels/identify.js';
import { noteFacts, type Pipeline, type PipelineFacts } from '../observe/registry.js';
import type { Action } from './actions.js';
import { stagesOf } from './bind-groups.js';
import { inFile } from './objects.js';

const MOST_LISTED = 30;

/** The kernel of each dispatch and render pass, as a profile would label it. */
function kernelsOf(
  actions: readonly Action[],
  recording: CaptureRecording,
  isAsCaptured: boolean,
): Map<Action, Kernel> {
  const objects: readonly CapturedObject[] = isAsCaptured ? recording.file.capture.objects : recording.objects;
  const standIns = new Map<number, Pipeline>();
  const pipelineOf = (index: number): Pipeline => {
    const known = standIns.get(index);
    if (known) return known;
    const pipeline = { label: (objects[index] as CapturedPlain).descriptor.label ?? '' } as Pipeline;
    const stages = stagesOf({ objects, shaders: recording.shaders }, index, isAsCaptured);
    const withModules = stages.map((stage) => ({
      ...stage,
      module: inFile({ label: stage.label } as GPUShaderModule, stage.file),
    }));
    noteFacts(pipeline, { stages: withModules } as Partial<PipelineFacts> as PipelineFacts);
    standIns.set(index, pipeline);
    return pipeline;
  };
  const [list, kernels] = [new KernelList(), new Map<Action, Kernel>()];
  for (const action of actions) {
    if (action.kind === 'upload' || action.kind === 'transfer') continue;
    const [kernel] = list.add({
      kind: action.kind === 'render' ? 'render' : 'compute',
      label: (action.begin[1] as Descriptor | undefined)?.label ?? '',
      debugGroups: action.debugGroups,
      launches: [...action.launches].map(([index, debugGroups]) => {
        return { method: '', pipeline: pipelineOf(index), debugGroups, bindings: [], counts: [] };
      }),
    });
    if (kernel) kernels.set(action, kernel);
  }
  list.finish();
  return kernels;
}

/**
 * The actions of one kernel. An edit changes the hash in a label, so the label as it was captured holds too, and so
 * does one without its hash, for all the kernels that share it.
 */
export function actionsOfKernel(actions: readonly Action[], recording: CaptureRecording, label: string): Set<Action> {
  const captured = [...kernelsOf(actions, recording, true)];
  const found = [
    captured.filter(([, kernel]) => kernel.label === label),
    [...kernelsOf(actions, recording, false)].filter(([, kernel]) => kernel.label === label),
    captured.filter(([, kernel]) => withoutHash(kernel) === label),
  ].find(({ length }) => length > 0);
  if (found) return new Set(found.map(([action]) => action));
  const labels = [...new Set(captured.map(([, kernel]) => kernel.label))];
  const more = labels.length > MOST_LISTED ? ', and more, which --profile shows' : '';
  throw new Mistake(
    recording.file.path,
    `It has no kernel ${JSON.stringify(label)}. Choose from ${labels.slice(0, MOST_LISTED).join(', ')}${more}.`,
  );
}
