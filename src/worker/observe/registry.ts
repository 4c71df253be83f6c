import { withNumericConstants } from '../device/constants.js';
import { patch } from '../guards/patch.js';
import { withoutComments } from '../../wgsl/comments.js';

export type Pipeline = GPUComputePipeline | GPURenderPipeline;
type PipelineDescriptor = GPUComputePipelineDescriptor | GPURenderPipelineDescriptor;

export interface Stage {
  readonly kind: 'compute' | 'vertex' | 'fragment';
  readonly module: GPUShaderModule;
  readonly code: string;
  /** As the pipeline named it. `entryPointOf` also finds one that was left out. */
  readonly entryPoint: string | undefined;
  readonly constants: Readonly<Record<string, number>>;
}

export interface PipelineFacts {
  /** The compute stage, or the vertex stage and any fragment stage. */
  readonly stages: readonly Stage[];
  /** By the host's clock, from the request until the pipeline was there. */
  readonly creationNs: number;
  readonly descriptor: PipelineDescriptor;
}

/** A part of a buffer or of a texture. */
export interface Region {
  readonly resource: GPUBuffer | GPUTexture;
  /** Of a buffer, in bytes. */
  readonly offset?: number;
  readonly size?: number;
  /** Of a texture. */
  readonly mipLevel?: number;
}

export interface GroupEntry extends Region {
  readonly binding: number;
  /** Its place among the dynamic offsets of its group, if it takes one. */
  readonly dynamic?: number;
}

const sources = new WeakMap<GPUShaderModule, string>();
const pipelines = new WeakMap<Pipeline, PipelineFacts>();
/** The bindings of a layout that take a dynamic offset, in the order of those offsets. */
const dynamics = new WeakMap<GPUBindGroupLayout, number[]>();
const views = new WeakMap<object, Region>();
const groups = new WeakMap<GPUBindGroup, readonly GroupEntry[]>();

/** The name of the file that a capture's shader is in. */
export const shaderFiles = new WeakMap<GPUShaderModule, string>();

export const codeOf = (module: GPUShaderModule): string => sources.get(module) ?? '';
export const factsOf = (pipeline: Pipeline): PipelineFacts | undefined => pipelines.get(pipeline);
/** For what stands in for a pipeline that is on no device. */
export const noteFacts = (pipeline: Pipeline, facts: PipelineFacts): void => void pipelines.set(pipeline, facts);
export const entriesOf = (group: GPUBindGroup): readonly GroupEntry[] => groups.get(group) ?? [];

/** What a binding or an attachment stands for. A sampler stands for nothing. */
export function regionOf(given: GPUBindingResource): Region | undefined {
  if ('buffer' in given) return { resource: given.buffer, offset: given.offset, size: given.size };
  return 'mapAsync' in given || 'createView' in given ? { resource: given } : views.get(given);
}

/** The entry point of the pipeline's last stage. */
export function entryPointOf(pipeline: Pipeline): string | undefined {
  const stage = factsOf(pipeline)?.stages.at(-1);
  return stage && stageEntryOf(stage);
}

export function stageEntryOf(stage: Stage): string | undefined {
  if (stage.entryPoint) return stage.entryPoint;
  const code = withoutComments(stage.code);
  return new RegExp(`@${stage.kind}\\b[^]*?\\bfn\\s+([^\\s(]+)`).exec(code)?.[1];
}

/** WebGPU's own objects stay as they are. */
function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, each]) => [
    key,
    /^(layout|module)$/.test(key) ? each : copyOf(each),
  ]);
  return Object.fromEntries(entries) as T;
}

/** The descriptor is read at once, because libraries fill one object again and again. */
function beginPipeline(descriptor: PipelineDescriptor): <P extends Pipeline>(pipeline: P) => P {
  const given: Partial<Record<Stage['kind'], GPUProgrammableStage>> = descriptor;
  const stages = (['compute', 'vertex', 'fragment'] as const).flatMap((kind): Stage[] => {
    const stage = given[kind];
    if (!stage) return [];
    const { module, entryPoint, constants } = stage;
    const values = Object.entries(constants ?? {}).map(([name, value]) => [name, Number(value)]);
    return [{ kind, module, code: codeOf(module), entryPoint, constants: Object.fromEntries(values) }];
  });
  const [copy, start] = [copyOf(descriptor), performance.now()];
  return (pipeline) => {
    pipelines.set(pipeline, { stages, creationNs: (performance.now() - start) * 1e6, descriptor: copy });
    return pipeline;
  };
}

function noting<D extends PipelineDescriptor, P extends Pipeline>(create: (descriptor: D) => P): typeof create {
  return (given) => {
    const descriptor = withNumericConstants(given);
    return beginPipeline(descriptor)(create(descriptor));
  };
}

function notingAsync<D extends PipelineDescriptor, P extends Pipeline>(
  create: (descriptor: D) => Promise<P>,
): typeof create {
  return async (given) => {
    const descriptor = withNumericConstants(given);
    return beginPipeline(descriptor)(await create(descriptor));
  };
}

function noteViews(texture: GPUTexture): GPUTexture {
  patch(texture, 'createView', (create) => (...args) => {
    const view = create(...args);
    views.set(view, { resource: texture, mipLevel: args[0]?.baseMipLevel });
    return view;
  });
  return texture;
}

/** Notes what the objects of a device are made of, since WebGPU does not tell afterwards. It gives the undoings. */
export function watchObjects(device: GPUDevice, onShader: (shader: GPUShaderModule) => void): (() => void)[] {
  return [
    patch(device, 'createShaderModule', (create) => (descriptor) => {
      const shader = create(descriptor);
      sources.set(shader, descriptor.code);
      onShader(shader);
      return shader;
    }),
    patch(device, 'createComputePipeline', noting),
    patch(device, 'createRenderPipeline', noting),
    patch(device, 'createComputePipelineAsync', notingAsync),
    patch(device, 'createRenderPipelineAsync', notingAsync),
    patch(device, 'createTexture', (create) => (given) => noteViews(create(given))),
    patch(device, 'createBindGroupLayout', (create) => (given) => {
      const layout = create(given);
      const bindings = [...given.entries].flatMap(({ binding, buffer }) => (buffer?.hasDynamicOffset ? binding : []));
      dynamics.set(
        layout,
        bindings.sort((a, b) => a - b),
      );
      return layout;
    }),
    patch(device, 'createBindGroup', (create) => (given) => {
      const group = create(given);
      const entries: GroupEntry[] = [];
      for (const { binding, resource } of given.entries) {
        const region = regionOf(resource);
        const dynamic = dynamics.get(given.layout)?.indexOf(binding) ?? -1;
        if (region) entries.push({ binding, dynamic: dynamic < 0 ? undefined : dynamic, ...region });
      }
      groups.set(group, entries);
      return group;
    }),
  ];
}
