import { type CapturedObject, type CapturedPlain, isReference, type Reference } from '../../protocol/capture.js';
import type { Recording } from '../../protocol/recording.js';
import type { Stage } from '../observe/registry.js';
import { type Variable, variablesOf } from '../outputs/variables.js';

export interface Entry {
  readonly binding: number;
  readonly resource: Reference | { readonly buffer: Reference };
}

export interface RecordedStage extends Omit<Stage, 'module'> {
  /** Of its module. */
  readonly label: string;
  readonly file: string;
}

/** A bind group's entries, and the buffers and textures that a shader may read and write through them. */
export interface GroupFacts {
  readonly entries: readonly Entry[];
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

type Source = Pick<Recording, 'objects' | 'shaders'>;
type Usage = Variable | 'unknown' | undefined;

/** The buffer or texture behind a reference to it or to a view. A sampler has none. */
export function storageOf(objects: readonly CapturedObject[], { $: index }: Reference): number[] {
  const object = objects[index];
  if (object?.kind === 'view') return [object.texture.$];
  return object?.kind === 'buffer' || object?.kind === 'texture' ? [index] : [];
}

export function stagesOf({ objects, shaders }: Source, pipeline: number, isAsCaptured: boolean): RecordedStage[] {
  const { descriptor } = objects[pipeline] as CapturedPlain;
  return (['compute', 'vertex', 'fragment'] as const).flatMap((kind) => {
    const stage = descriptor[kind] as (Partial<Omit<Stage, 'module'>> & { module?: Reference }) | undefined;
    const module = stage?.module && objects[stage.module.$];
    if (!stage || module?.kind !== 'shaderModule') return [];
    const { code = '', captured = code } = shaders[module.file] ?? {};
    const { entryPoint, constants = {} } = stage;
    return {
      kind,
      label: module.label ?? '',
      file: module.file,
      code: isAsCaptured ? captured : code,
      entryPoint,
      constants,
    };
  });
}

function mayBeStorage(object: CapturedObject | undefined): boolean {
  if (object?.kind === 'buffer') return (object.descriptor.usage & GPUBufferUsage.STORAGE) !== 0;
  return object?.kind === 'texture' && (object.descriptor.usage & GPUTextureUsage.STORAGE_BINDING) !== 0;
}

/** Works out what bind groups give access to. With an automatic layout, only the shaders tell. */
export class BindGroups {
  readonly facts = new Map<number, GroupFacts>();
  /** A shader is parsed once for each of these. */
  readonly #stages = new Map<string, RecordedStage[]>();

  private constructor(private readonly source: Source) {}

  static async of(source: Source): Promise<ReadonlyMap<number, GroupFacts>> {
    const groups = new BindGroups(source);
    for (const [index, object] of source.objects.entries())
      if (object.kind === 'bindGroup') groups.facts.set(index, await groups.#factsOf(object));
    return groups.facts;
  }

  async #factsOf({ descriptor }: CapturedPlain): Promise<GroupFacts> {
    const { objects } = this.source;
    const layout = objects[(descriptor.layout as Reference).$] as CapturedObject;
    const facts = { entries: [] as Entry[], reads: [] as number[], writes: [] as number[] };
    for (const entry of descriptor.entries as Entry[]) {
      const { binding, resource } = entry;
      if (await this.#isEditedOut(layout, binding)) continue;
      const storage = storageOf(objects, isReference(resource) ? resource : resource.buffer);
      facts.entries.push(entry);
      facts.reads.push(...storage);
      if (storage.some((index) => mayBeStorage(objects[index])) && (await this.#isWritable(layout, binding)))
        facts.writes.push(...storage);
    }
    return facts;
  }

  /** An automatic layout loses the bindings that an edited shader no longer uses, and refuses a group that has them. */
  async #isEditedOut(layout: CapturedObject, binding: number): Promise<boolean> {
    if (layout.kind !== 'layoutOfPipeline') return false;
    const pipeline = layout.pipeline.$;
    if ((this.source.objects[pipeline] as CapturedPlain).descriptor.layout !== 'auto') return false;
    const [before, now] = [this.#stagesOf(pipeline, true), this.#stagesOf(pipeline, false)];
    if (before.every(({ code }, at) => code === now[at]?.code)) return false;
    const usages = (stages: RecordedStage[]): Promise<Usage[]> => this.#usages(stages, layout.group, binding);
    const wasUsed = (await usages(before)).some((usage) => usage !== 'unknown' && usage?.isUsed);
    return wasUsed && !(await usages(now)).some((usage) => usage === 'unknown' || usage?.isUsed);
  }

  async #isWritable(layout: CapturedObject, binding: number): Promise<boolean> {
    if (layout.kind === 'layoutOfPipeline') {
      const usages = await this.#usages(this.#stagesOf(layout.pipeline.$, false), layout.group, binding);
      return usages.every((usage) => !usage) || usages.some((usage) => usage === 'unknown' || usage?.isWritable);
    }
    const entries = (layout as CapturedPlain).descriptor.entries as GPUBindGroupLayoutEntry[];
    const { buffer, storageTexture } = entries.find((entry) => entry.binding === binding) ?? {};
    return buffer?.type === 'storage' || (!!storageTexture && storageTexture.access !== 'read-only');
  }

  #usages(stages: readonly RecordedStage[], group: number, binding: number): Promise<Usage[]> {
    return Promise.all(stages.map(async (stage) => (await variablesOf(stage))({ group, binding })));
  }

  #stagesOf(pipeline: number, isAsCaptured: boolean): RecordedStage[] {
    const key = `${pipeline} ${isAsCaptured}`;
    const stages = this.#stages.get(key) ?? stagesOf(this.source, pipeline, isAsCaptured);
    this.#stages.set(key, stages);
    return stages;
  }
}
