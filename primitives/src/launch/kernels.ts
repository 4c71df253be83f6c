import { forFxc } from '../codegen/fxc.js';
import type { Part } from '../codegen/part.js';
import { Program, type Source } from '../codegen/program.js';
import { keyOf, type Signature } from '../codegen/shape.js';
import { cachedPipeline } from '../support/pipeline-cache.js';
import { stopRequesting, traitsOf } from '../tuning/traits.js';
import { announce, errorIn, type Verdict } from '../vectors/failures.js';

// WebGPU's own constants are globals that a Node program may not have installed.
const COMPUTE_STAGE = 4;

/** Makes a kind of kernel. It sees a shape and nothing else, so what it makes serves every dispatch of that shape. */
export interface Generator<Shape> {
  readonly name: string;
  generate(program: Program, shape: Shape): Part;
}

export class Kernel {
  readonly layout: GPUBindGroupLayout;
  /** Whether it compiled, from when compiling starts until it is known that it did. */
  verdict: Verdict | undefined;
  /** Why it did not, once that is known. */
  error: Error | undefined;
  /** The algorithm that last wanted it, for messages. A sort and a merge share kernels. */
  algorithm = '';
  /** Whether it asks for a subgroup size. */
  readonly mayBeRefused: boolean;
  #module: GPUShaderModule | undefined;
  readonly #pipelineLayout: GPUPipelineLayout;
  #pipeline: GPUComputePipeline | undefined;
  #ahead: Promise<GPUComputePipeline | undefined> | undefined;

  /** Without `immediateSize`, the parameters are a uniform. */
  constructor(
    readonly device: GPUDevice,
    private readonly label: string,
    readonly source: Source,
    immediateSize: number | undefined,
  ) {
    if (source.extensions.has('f16') && !device.features.has('shader-f16')) {
      throw new TypeError(
        "An operator has 'enable f16', but the device lacks the feature 'shader-f16'. Request it where the adapter has it, and compute in f32 elsewhere.",
      );
    }
    this.mayBeRefused = source.code.includes('@subgroup_size');
    const buffers = source.writes.map((writes): GPUBufferBindingLayout => ({
      type: writes ? 'storage' : 'read-only-storage',
    }));
    if (!immediateSize) buffers.push({ type: 'uniform', hasDynamicOffset: true });
    const entries = buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer }));
    this.layout = device.createBindGroupLayout({ entries });
    this.#pipelineLayout = device.createPipelineLayout({ bindGroupLayouts: [this.layout], immediateSize });
  }

  /** Making a module parses it, so that waits until the kernel is wanted. */
  get #descriptor(): GPUComputePipelineDescriptor {
    const { device, label, source } = this;
    const module = (this.#module ??= device.createShaderModule({ label, code: source.code }));
    return { label, layout: this.#pipelineLayout, compute: { module } };
  }

  get isCompiled(): boolean {
    return this.#pipeline !== undefined;
  }

  /** Compiles on first use. */
  get pipeline(): GPUComputePipeline {
    if (!this.#pipeline) {
      const descriptor = this.#descriptor;
      const refusal = errorIn(this.device, () => (this.#pipeline = this.device.createComputePipeline(descriptor)));
      this.verdict = refusal.then(async (error) => {
        if (error) this.error = this.#explain(error, await this.#diagnose());
        else this.verdict = undefined;
        return announce(this.error);
      });
    }
    return this.#pipeline as GPUComputePipeline;
  }

  /** If the driver refuses its subgroup size, it stays uncompiled, and calls plan other kernels. */
  async compileAhead(): Promise<void> {
    if (!this.#pipeline) {
      this.#ahead ??= this.device.createComputePipelineAsync(this.#descriptor).catch(async (error: Error) => {
        const mistakes = await this.#diagnose();
        if (mistakes.length === 0 && this.mayBeRefused) return undefined;
        throw this.#explain(error, mistakes);
      });
      const compiled = await this.#ahead;
      this.#pipeline ??= compiled;
    }
    const error = await this.verdict;
    if (error) throw error;
  }

  /** A pipeline's error says only that its module is invalid. The module knows the line. */
  async #diagnose(): Promise<string[]> {
    const info = await this.#descriptor.compute.module.getCompilationInfo().catch(() => undefined);
    const lines = this.source.code.split('\n');
    const mistakes = (info?.messages ?? [])
      .filter(({ type }) => type === 'error')
      .map(({ message, lineNum }) => `${message.trim()}\n  ${lines[lineNum - 1]?.trim() ?? ''}`);
    if (mistakes.length === 0 && this.mayBeRefused) stopRequesting(this.device);
    return mistakes;
  }

  #explain(cause: Error, mistakes: readonly string[]): Error {
    const reason = mistakes.length > 0 ? `Check the WGSL of its operators: ${mistakes.join('\n')}` : cause.message;
    const expected = reason.includes("expected 'bool'")
      ? "bool here, as in 'a < b'"
      : "its input's type, unless it names another, as in { wgsl, result: f32 }";
    const advice = reason.includes('return type') ? `\nAn operator returns ${expected}.` : '';
    return new Error(`The ${this.algorithm} kernel does not compile. ${reason}${advice}`, { cause });
  }
}

/** By their source. The cache forgets what has long been unused, as these mostly are. */
const standIns = new WeakMap<GPUDevice, Map<string, Kernel>>();

export function keepStandIn(kernel: Kernel): Kernel {
  const { device, source } = kernel;
  standIns.set(device, (standIns.get(device) ?? new Map<string, Kernel>()).set(source.code, kernel));
  return kernel;
}

/** The kernel for a shape. Shapes that come to the same source share it. */
export function kernelFor<Shape>(
  device: GPUDevice,
  generator: Generator<Shape>,
  shape: Shape,
  signature: Signature,
  immediate: boolean,
): Kernel {
  const { words, bindings } = signature;
  return cachedPipeline(device, `${generator.name} ${words.join()} ${bindings.join()} ${keyOf(shape)}`, () => {
    const program = new Program(signature);
    const linked = program.link(generator.generate(program, shape), immediate);
    const source = traitsOf(device).mayUseFxc ? { ...linked, code: forFxc(linked.code) } : linked;
    const immediateSize = immediate ? 4 * words.length : undefined;
    const make = (): Kernel => new Kernel(device, generator.name, source, immediateSize);
    return standIns.get(device)?.get(source.code) ?? cachedPipeline(device, source.code, make);
  });
}
