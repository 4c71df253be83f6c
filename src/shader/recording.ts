import type { State } from '../api/state.js';
import type { RecordedBinding, RecordedResource, Recording } from '../protocol/recording.js';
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

  record(): Recording {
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
    const groups = byGroup((each): RecordedBinding => ({
      binding: each.binding,
      resource: bindings.indexOf(each),
      ...(each.kind === 'texture' && { view: { dimension: viewOf(each) } }),
    }));
    const workload = this.#workloadOf(launch);
    return {
      resources: bindings.map((each) => this.#resourceOf(each)),
      pipelines: [
        { label: entry.name, code: shader.file.code, entryPoint: entry.name, constants: this.#constants(), layout },
      ],
      commands: [{ kind: 'dispatch', pipeline: 0, groups, workgroups: launch.workgroups }],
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

  #resourceOf(binding: Binding): RecordedResource {
    const { shader, entry, state } = this;
    const [{ name, kind, type }, extents] = [binding, this.#extents];
    if (kind === 'sampler') {
      const compares = type.name === 'sampler_comparison';
      const filter = compares || this.#filters ? 'linear' : 'nearest';
      return { kind, descriptor: { magFilter: filter, minFilter: filter, ...(compares && { compare: 'less' }) } };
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
    const common = {
      label: name,
      contents: new Contents(shader, extents, binding, { seed: state.seed, bound }).bytes,
      isRead: entry.accesses.get(name)?.isRead === true,
      isWritten: writes(entry, binding),
      isOutput: writes(entry, binding) && shader.lineFor('OUTPUT', name) !== undefined,
      ...(isDense && { toWrite: span }),
    };
    if (kind !== 'texture')
      return { ...common, kind: 'buffer', usage: GPUBufferUsage[kind === 'uniform' ? 'UNIFORM' : 'STORAGE'] };
    const view = viewOf(binding);
    return {
      ...common,
      kind,
      usage: GPUTextureUsage[isStorageTexture(binding) ? 'STORAGE_BINDING' : 'TEXTURE_BINDING'],
      format: extents.texelsOf(binding).format,
      dimension: view === '1d' || view === '3d' ? view : '2d',
      size: [width, height, depth],
    };
  }
}
