import { groupBy } from '../../base/group-by.js';
import { withHash } from '../../results/kernel-labels.js';
import type { Pass } from '../observe/call-log.js';
import type { Launch } from '../observe/launches.js';
import { entryPointOf, factsOf, type Pipeline, shaderFiles, stageEntryOf } from '../observe/registry.js';
import { essenceOf, hashOf } from './shader-hash.js';

/** The dispatches of one shader under one name, or the render passes that are alike in both. */
export interface Kernel {
  /** No other kernel of the call has it. */
  label: string;
  readonly shader: string;
  readonly pipelines: readonly Pipeline[];
  /** The launches of each use: one dispatch, or the draws of a render pass. */
  readonly calls: (readonly Launch[])[];
}

type Recorded = Omit<Pass, 'attachments'>;

const hashes = new WeakMap<Pipeline, string>();

export function shaderOf(pipeline: Pipeline): string {
  const essences = (): string[] =>
    factsOf(pipeline)?.stages.map((stage) => essenceOf(stage.code, stageEntryOf(stage) ?? '', stage.constants)) ?? [];
  if (!hashes.has(pipeline)) hashes.set(pipeline, hashOf(essences()));
  return hashes.get(pipeline) as string;
}

function givenName(pass: Recorded, launches: readonly Launch[], pipelines: readonly Pipeline[]): string | undefined {
  const [pipeline] = pipelines;
  if (pipeline && new Set(pipelines.map(({ label }) => label)).size === 1) {
    const group = (pipelines.length === 1 ? launches[0]?.debugGroups.at(-1) : undefined) ?? pass.debugGroups.at(-1);
    const module = pipelines.length === 1 ? factsOf(pipeline)?.stages.at(-1)?.module : undefined;
    return pipeline.label || group || module?.label || pass.label;
  }
  // No one pipeline stands for a render pass that has several.
  const first = pipelines.find(({ label }) => label)?.label;
  return pass.label || pass.debugGroups.at(-1) || (first && `${first} and ${pipelines.length - 1} more`);
}

/** In a capture it names the file to edit. */
function madeUpName([first, ...others]: readonly Pipeline[], shader: string): string {
  if (!first) return 'render pass';
  const [module, entryPoint = ''] = [factsOf(first)?.stages.at(-1)?.module, entryPointOf(first)];
  const file = module && shaderFiles.get(module);
  if (!file) return withHash(entryPoint, shader);
  return `${file}:${entryPoint}${others.length > 0 ? ` and ${others.length} more` : ''}`;
}

/** Sorts the passes of a call into kernels, in the order of their first use. */
export class KernelList {
  readonly #kernels = new Map<string, Kernel>();

  /** Gives the kernel of each dispatch, or the one of a render pass. */
  add(pass: Recorded): Kernel[] {
    const uses = pass.kind === 'render' ? [pass.launches] : pass.launches.map((launch) => [launch]);
    return uses.map((launches) => {
      const pipelines = [...new Set(launches.flatMap(({ pipeline }) => pipeline ?? []))];
      const shaders = [...new Set(pipelines.map(shaderOf))].sort();
      const shader = shaders.length === 1 ? (shaders[0] as string) : hashOf(shaders);
      const label = givenName(pass, launches, pipelines) || madeUpName(pipelines, shader);
      const kernel = this.#kernels.get(shader + label) ?? { label, shader, pipelines, calls: [] };
      this.#kernels.set(shader + label, kernel);
      kernel.calls.push(launches);
      return kernel;
    });
  }

  /** Tells apart the kernels that have one name. */
  finish(): Kernel[] {
    const kernels = [...this.#kernels.values()];
    for (const namesakes of groupBy(kernels, ({ label }) => label).values())
      if (namesakes.length > 1) for (const kernel of namesakes) kernel.label = withHash(kernel.label, kernel.shader);
    return kernels;
  }
}
