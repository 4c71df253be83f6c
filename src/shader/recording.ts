import type { State } from '../api/state.js';
import type { CapturedObject, Command, DataRange, Reference, TexturePiece } from '../protocol/capture.js';
import type { ShaderRecording, Stored } from '../protocol/recording.js';
import { Contents } from './contents.js';
import type { Binding, EntryPoint } from './declarations.js';
import { Extents, extentText } from './extents.js';
import { bindingsOf, hasCounters, type Launch, launchOf, leadOf, workgroupSizeOf, writes } from './launch.js';
import type { Shader } from './shader.js';
import { featureOf, isStorageTexture, viewOf } from './textures.js';
import { arrayOf } from './types.js';
import type { Given } from './values.js';

type Layout = Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>;

/** For a shader without an array. */
const INTEGER_BOUND = 256;
const FILE = 'shader';

/** Makes the recording of one entry point under one set of values. */
export class Recorder {
  readonly #bindings: readonly Binding[];
  readonly #extents: Extents;

  /** `untuned` lacks the parameters that `tune` is trying, which must not change the lengths. */
  constructor(
    private readonly shader: Shader,
    private readonly entry: EntryPoint,
    private readonly state: State,
    given: ReadonlyMap<string, Given>,
    untuned: ReadonlyMap<string, Given>,
  ) {
    const room = { size: state.size, limits: state.device.limits };
    let mostItems = Infinity;
    if (!state.sizeIsExplicit && leadOf(shader, entry)) {
      const [width = 1] = workgroupSizeOf(shader, entry, new Extents(shader, untuned, room));
      mostItems = 2 ** Math.floor(Math.log2(width * room.limits.maxComputeWorkgroupsPerDimension));
    }
    this.#bindings = bindingsOf(shader, entry);
    this.#extents = new Extents(shader, given, { ...room, mostItems });
  }

  record(): ShaderRecording {
    const { shader, entry, state } = this;
    const [bindings, extents] = [this.#bindings, this.#extents];
    const stored = bindings.filter(({ kind }) => kind !== 'sampler');
    const bytes = stored.reduce((sum, each) => sum + extents.bytesOf(each), 0);
    const launch = launchOf(shader, entry, extents, state.device.limits);
    state.requireMemory(bytes);

    const groupCount = Math.max(0, ...bindings.map(({ group }) => group + 1));
    const byGroup = <T>(make: (binding: Binding) => T): T[][] =>
      Array.from({ length: groupCount }, (_, group) => bindings.filter((each) => each.group === group).map(make));
    const layout = byGroup((each) => ({
      binding: each.binding,
      visibility: GPUShaderStage.COMPUTE,
      ...this.#layoutOf(each),
    }));
    const made = bindings.map((each, index) => this.#resourceOf(each, index));
    const objects = made.map(({ object }) => object);
    const add = (object: CapturedObject): Reference => ({ $: objects.push(object) - 1 });
    const layouts = layout.map((entries) => add({ kind: 'bindGroupLayout', descriptor: { entries } }));
    const module = add({ kind: 'shaderModule', file: FILE, captured: [0, 0, 0] });
    const compute = { module, entryPoint: entry.name, constants: this.#constants() };
    const pipeline = add({
      kind: 'computePipeline',
      descriptor: {
        label: entry.name,
        layout: add({ kind: 'pipelineLayout', descriptor: { bindGroupLayouts: layouts } }),
        compute,
      },
    });
    const groups = byGroup((each) => {
      const own = { $: bindings.indexOf(each) };
      if (each.kind !== 'texture')
        return { binding: each.binding, resource: each.kind === 'sampler' ? own : { buffer: own } };
      return {
        binding: each.binding,
        resource: add({ kind: 'view', texture: own, descriptor: { dimension: viewOf(each) } }),
      };
    }).map((entries, group) => add({ kind: 'bindGroup', descriptor: { layout: layouts[group], entries } }));
    const commands: Command[] = [
      ['beginComputePass'],
      ['setPipeline', pipeline],
      ...groups.map((group, index): Command => ['setBindGroup', index, group]),
      ['dispatchWorkgroups', ...launch.workgroups],
      ['end'],
    ];
    const workload = this.#workloadOf(launch);
    return {
      kind: 'shader',
      objects,
      steps: [{ kind: 'submit', commands }],
      shaders: { [FILE]: shader.file },
      read: async (index) => made[index]?.stored?.contents as Uint8Array,
      stored: made.flatMap((each) => each.stored ?? []),
      items: this.#items(launch),
      workload,
      ifIdle:
        `${shader.placeOf(entry.name)}: ${entry.name} writes nothing: a call left every binding as it was (${workload}). ` +
        'Check its bounds against its %SET% and %THREADS% lines, or give it other contents with %FILL%.',
      ifSparse: `If that is not meant, check the %THREADS%, %LENGTH% and %SET% lines of ${shader.file.path}.`,
    };
  }

  get #arrays(): Binding[] {
    return this.#bindings.filter((each) => each.kind === 'storage' && arrayOf(each));
  }

  /** Those of the largest binding, since an edit may share them out among other threads. */
  #items({ threads }: Launch): number {
    const sized = [...this.#arrays, ...this.#bindings.filter(({ kind }) => kind === 'texture')];
    const lengths = sized.map(({ name }) => this.#extents.values.lengthOf(name));
    return lengths.length > 0 ? Math.max(...lengths) : threads.reduce((a, b) => a * b);
  }

  #constants(): Record<string, number> {
    const { values } = this.#extents;
    const set = [...this.shader.declared.constants].filter(([name]) => values.given.has(name));
    return Object.fromEntries(set.map(([name, { id }]) => [id ?? name, values.valueOf(name)[0] as number]));
  }

  #workloadOf({ threads, workgroupSize }: Launch): string {
    const names = new Map<string, string[]>();
    for (const each of this.#bindings.filter((one) => one.kind === 'texture' || this.#arrays.includes(one))) {
      const unit = each.kind === 'texture' ? `${this.#extents.texelsOf(each).format} texels` : 'items';
      const size = `${extentText(this.#extents.of(each))} ${unit}`;
      names.set(size, [...(names.get(size) ?? []), each.name]);
    }
    const lengths = [...names].map(([size, each]) => `${each.join(', ')}: ${size}`);
    return [...lengths, `${extentText(threads)} threads in workgroups of ${extentText(workgroupSize)}`].join('; ');
  }

  /** Only floats can be filtered, and a sampler that gathers anything else must not filter. */
  get #filters(): boolean {
    const sampled = this.#bindings.filter((each) => each.kind === 'texture' && !isStorageTexture(each));
    return sampled.some((each) => /^rgba(8unorm|32float)/.test(this.#extents.texelsOf(each).format));
  }

  #layoutOf(binding: Binding): Layout {
    const { kind, access, type } = binding;
    if (kind === 'uniform') return { buffer: { type: 'uniform' } };
    if (kind === 'storage') return { buffer: { type: access === 'read_write' ? 'storage' : 'read-only-storage' } };
    if (kind === 'sampler')
      return {
        sampler: {
          type: type.name === 'sampler_comparison' ? 'comparison' : this.#filters ? 'filtering' : 'non-filtering',
        },
      };
    const [{ format }, viewDimension] = [this.#extents.texelsOf(binding), viewOf(binding)];
    if (isStorageTexture(binding)) {
      const feature = featureOf(format, access);
      if (feature) this.state.require(feature as GPUFeatureName);
      const mode = access === 'read_write' ? 'read-write' : access === 'read' ? 'read-only' : 'write-only';
      return { storageTexture: { format, viewDimension, access: mode } };
    }
    const exact = /depth|[us]int/.exec(format)?.[0] as GPUTextureSampleType | undefined;
    const isSampled = this.#bindings.some((each) => each.kind === 'sampler');
    if (isSampled && format === 'rgba32float') this.state.require('float32-filterable');
    return { texture: { viewDimension, sampleType: exact ?? (isSampled ? 'float' : 'unfilterable-float') } };
  }

  #resourceOf(binding: Binding, index: number): { object: CapturedObject; stored?: Stored } {
    const { shader, entry, state } = this;
    const [{ name, kind, type }, extents] = [binding, this.#extents];
    if (kind === 'sampler') {
      const compares = type.name === 'sampler_comparison';
      const filter = compares || this.#filters ? 'linear' : 'nearest';
      const descriptor = { magFilter: filter, minFilter: filter, ...(compares && { compare: 'less' }) };
      return { object: { kind, descriptor } };
    }
    const lengths = this.#arrays.map((each) => extents.values.lengthOf(each.name));
    const bound = lengths.length > 0 ? Math.min(...lengths) : INTEGER_BOUND;
    const [width = 1, height = 1, depth = 1] = extents.of(binding);
    const isDense = kind === 'texture' || !hasCounters(binding);
    const span = {
      offset: arrayOf(binding)?.offset ?? 0,
      stride: extents.strideOf(binding),
      count: width * height * depth,
    };
    const stored = {
      index,
      label: name,
      contents: new Contents(shader, extents, binding, { seed: state.seed, bound }).bytes,
      isRead: entry.accesses.get(name)?.isRead === true,
      isWritten: writes(entry, binding),
      isOutput: writes(entry, binding) && shader.lineFor('OUTPUT', name) !== undefined,
      ...(isDense && { toWrite: span }),
    };
    const { length } = stored.contents;
    const data: DataRange = [index, 0, length];
    if (kind !== 'texture') {
      const descriptor = {
        label: name,
        size: length,
        usage: GPUBufferUsage[kind === 'uniform' ? 'UNIFORM' : 'STORAGE'],
      };
      return { stored, object: { kind: 'buffer', descriptor, contents: [{ offset: 0, data }] } };
    }
    const [view, size] = [viewOf(binding), [width, height, depth] as [number, number, number]];
    const descriptor = {
      label: name,
      usage: GPUTextureUsage[isStorageTexture(binding) ? 'STORAGE_BINDING' : 'TEXTURE_BINDING'],
      format: extents.texelsOf(binding).format,
      dimension: view === '1d' || view === '3d' ? view : ('2d' as const),
      size,
    };
    const piece: TexturePiece = { mipLevel: 0, origin: [0, 0, 0], size, bytesPerRow: length / height / depth, data };
    return { stored, object: { kind, descriptor, contents: [piece] } };
  }
}
