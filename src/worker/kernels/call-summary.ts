import { groupBy } from '../../base/group-by.js';
import type { Figures, KernelSource } from '../../protocol/ending.js';
import type { CallLog, Pass, Transfer } from '../observe/call-log.js';
import { factsOf, type Region, stageEntryOf } from '../observe/registry.js';
import { type Kernel, KernelList, shaderOf } from './identify.js';
import { hashOf } from './shader-hash.js';

/** What one call of a row does, apart from its times. */
export interface CallSummary {
  readonly figures: Pick<Figures, 'commands' | 'commands_hash' | 'shaders'>;
  readonly kernels: readonly Kernel[];
  readonly resources: ReadonlySet<Region['resource']>;
}

function regionsOf(step: Pass | Transfer): Region[] {
  if (step.kind === 'transfer') return [step.target, step.source ?? []].flat();
  return [...step.attachments, ...step.launches.flatMap(({ bindings }) => bindings)];
}

function extentOf({ resource, size }: Region): unknown {
  if ('size' in resource) return size ?? resource.size;
  return [resource.width, resource.height, resource.depthOrArrayLayers, resource.format, resource.sampleCount];
}

/** All that decides how much work a step is, but for the data. */
function shapeOf(step: Pass | Transfer): unknown {
  const commands =
    step.kind === 'transfer'
      ? step.method
      : step.launches.map(({ method, pipeline, counts }) => [method, pipeline && shaderOf(pipeline), counts]);
  return [commands, regionsOf(step).map(extentOf)];
}

export function summaryOf({ steps, submits }: CallLog): CallSummary {
  const list = new KernelList();
  const commands = { submits, dispatches: 0, draws: 0 };
  for (const step of steps) {
    if (step.kind === 'transfer') continue;
    list.add(step);
    commands[step.kind === 'compute' ? 'dispatches' : 'draws'] += step.launches.length;
  }
  const kernels = list.finish();
  const shaders = kernels.map(({ label, shader, calls }) => ({ label, shader, calls: calls.length }));
  return {
    figures: { commands, ...(steps.length > 0 && { commands_hash: hashOf([submits, steps.map(shapeOf)]), shaders }) },
    kernels,
    resources: new Set(steps.flatMap(regionsOf).map(({ resource }) => resource)),
  };
}

export function sourcesOf({ kernels }: CallSummary): KernelSource[] {
  return kernels.map(({ label, shader, pipelines }) => {
    const stages = pipelines.flatMap((pipeline) => factsOf(pipeline)?.stages ?? []);
    const modules = [...groupBy(stages, ({ code }) => code)].map(([code, users]) => ({
      code,
      stages: users.map((stage) => ({ kind: stage.kind, entryPoint: stageEntryOf(stage), constants: stage.constants })),
    }));
    return { label, shader, modules };
  });
}
