import type { ElementType } from '../../elements/element-type.js';
import { encodeWords, unpack } from '../../elements/words.js';
import { roundUp } from '../../base/round-up.js';
import { Usage } from '../buffers.js';
import type { Operator } from '../operators.js';
import { type Range, storageOf } from '../ranges.js';
import type { DeviceLeaf } from '../sequence.js';
import common from './common.wgsl';
import { compile } from './pipelines.js';
import { type Binding, Span, View } from './span.js';

/** The positions that a dispatch covers. Its first pack may start `lead` positions early, to be aligned. */
export type Coverage = Range & { readonly lead?: number };

/** One dispatch in the making: its source, bindings and parameters. Counts and values stay out of the source. */
export class Program {
  readonly #pieces = new Set([common]);
  readonly #parameters = new Map<string, number>();
  readonly #views = new Map<unknown, View>();
  readonly #bindings: Binding[] = [];
  readonly #spans: { leaf: DeviceLeaf; key: string; span: Span }[] = [];
  readonly #operators = new Map<Operator, Map<string, string>>();
  readonly #directives: string[] = [];

  constructor(readonly device: GPUDevice) {}

  add(...pieces: readonly string[]): void {
    for (const piece of pieces) this.#pieces.add(piece);
  }

  enable(extension: string): void {
    this.#directives.push(`enable ${extension};`);
  }

  /** Declares a type and returns its WGSL name. */
  use(type: ElementType): string {
    this.add(...type.wgsl.declarations);
    return type.wgsl.type;
  }

  /** The WGSL that reads `value`, modulo 2^32, in the kernel. */
  parameter(value: number, name = `p${this.#parameters.size}`): string {
    this.#parameters.set(name, value >>> 0);
    return `parameters.${name}`;
  }

  constant(type: ElementType, value: unknown): string {
    this.use(type);
    const words = encodeWords(type, type.from(value));
    const passed: string[] = [];
    return unpack(type, (index) => (passed[index] ??= this.parameter(words[index] ?? 0)));
  }

  /** Declares `operator` as a function and returns its name. */
  operator(operator: Operator, inputs: Readonly<Record<string, ElementType>>, result: string): string {
    const list = Object.entries(inputs).map(([name, type]) => `${name}: ${this.use(type)}`);
    const signature = `(${list.join(', ')}) -> ${result}`;
    const declared = this.#operators.get(operator) ?? new Map<string, string>();
    this.#operators.set(operator, declared);
    const known = declared.get(signature);
    if (known) return known;

    const named = Object.entries(operator.constants ?? {});
    const lets = named.map(([name, [type, value]]) => `let ${name} = ${this.constant(type, value)};`);
    const body = /\breturn\b/.test(operator.wgsl) ? operator.wgsl : `return (${operator.wgsl}\n);`;
    const name = `pb_operator${this.#pieces.size}`;
    this.add(operator.helpers ?? '', `fn ${name}${signature} {\n${[...lets, body].join('\n')}\n}`);
    declared.set(signature, name);
    return name;
  }

  /** Binds the one or two chunks in which `leaf` has the covered positions. */
  span(leaf: DeviceLeaf, { start, count, lead = 0 }: Coverage): Span {
    const { vector, type } = leaf;
    const first = leaf.index + start;
    const key = `${first} ${count} ${lead}`;
    const known = this.#spans.find((entry) => entry.leaf.vector === vector && entry.key === key);
    if (known) return known.span;

    const chunkAt = (index: number): number => Math.floor(index / vector.chunkLength);
    const [chunk, next, beyond] = vector.chunks.slice(chunkAt(first), chunkAt(first + count - 1) + 1);
    if (!chunk || beyond) throw new Error('A span covers one or two chunks.');
    const view = this.#views.get(storageOf(leaf)) ?? new View();
    this.#views.set(storageOf(leaf), view);
    const bytes = (first - lead - chunk.first) * type.size;
    const bindings = [this.#bind(chunk, view), next && this.#bind(next, view)] as const;
    const span = new Span(`pb_span${this.#spans.length}`, bindings, bytes, this.parameter.bind(this));
    this.#spans.push({ leaf, key, span });
    return span;
  }

  /** Binds a whole buffer as atomic words. */
  atomics(name: string, buffer: GPUBuffer): void {
    const view = Object.assign(new View(), { atomic: true, narrowestStore: 4 });
    this.#bindings.push({ name, resource: { buffer, offset: 0, size: buffer.size }, view });
  }

  #bind({ buffer, offset, size }: Binding['resource'], view: View): Binding {
    const index = this.#bindings.findIndex(({ resource }) => resource.buffer === buffer && resource.offset === offset);
    const at = index < 0 ? this.#bindings.length : index;
    const resource = { buffer, offset, size: Math.max(size, this.#bindings[at]?.resource.size ?? 0) };
    return (this.#bindings[at] = { name: `pb_chunk${at}`, resource, view });
  }

  #source(immediate: boolean): string {
    const members = [...this.#parameters.keys()].map((name) => `${name}: u32`);
    const space = immediate ? 'var<immediate>' : `@group(0) @binding(${this.#bindings.length}) var<uniform>`;
    return [
      ...this.#directives,
      `struct pb_Parameters { ${members.join(', ')} }\n${space} parameters: pb_Parameters;`,
      ...this.#bindings.map(
        ({ name, view }, index) =>
          `@group(0) @binding(${index}) var<storage, ${view.writable ? 'read_write' : 'read'}> ${name}: ${view.arrayType};`,
      ),
      ...this.#spans.flatMap(({ span }) => span.functions()),
      ...this.#pieces,
    ].join('\n');
  }

  /** Records the dispatch. More workgroups than a dimension holds spill into y, rounded up. */
  dispatch(pass: GPUComputePassEncoder, workgroups: number): void {
    const { device } = this;
    const { maxStorageBuffersPerShaderStage: mostBindings, maxImmediateSize = 0 } = device.limits;
    if (this.#bindings.length > mostBindings) {
      throw new RangeError(
        `These iterators need ${this.#bindings.length} storage buffers in one kernel, and the device allows ` +
          `${mostBindings}. Request a higher maxStorageBuffersPerShaderStage, or use fewer vectors.`,
      );
    }
    const words = new Uint32Array(this.#parameters.values());
    const immediate = words.byteLength <= maxImmediateSize;
    const types = this.#bindings.map(({ view }): GPUBufferBindingType =>
      view.writable ? 'storage' : 'read-only-storage',
    );
    const resources: GPUBufferBinding[] = this.#bindings.map(({ resource }) => resource);
    if (!immediate) {
      const size = roundUp(words.byteLength, 16);
      const buffer = device.createBuffer({ size, usage: Usage.uniform, mappedAtCreation: true });
      new Uint32Array(buffer.getMappedRange()).set(words);
      buffer.unmap();
      types.push('uniform');
      resources.push({ buffer });
    }

    const { pipeline, layout } = compile(device, this.#source(immediate), types, immediate ? words.byteLength : 0);
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    if (immediate) pass.setImmediates(0, words);
    const rows = Math.ceil(workgroups / device.limits.maxComputeWorkgroupsPerDimension);
    pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
  }
}

/** Records one compute pass. */
export function recordPass(
  encoder: GPUCommandEncoder,
  dispatches: readonly (readonly [program: Program, workgroups: number])[],
): void {
  const pass = encoder.beginComputePass();
  try {
    for (const [program, workgroups] of dispatches) program.dispatch(pass, workgroups);
  } finally {
    pass.end();
  }
}
