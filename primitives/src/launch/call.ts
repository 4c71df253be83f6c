import type { Extent } from '../iterators/ranges.js';
import type { Sequence } from '../iterators/sequence.js';
import { BEST_KERNELS_ONLY } from '../support/best-kernels.js';
import { NAMED_STEPS } from '../support/named-steps.js';
import { forAnyLength, type Traits, traitsOf, withoutRequests } from '../tuning/traits.js';
import { allocationError, allocationVerdicts } from '../vectors/allocation.js';
import { submit } from '../vectors/buffers.js';
import { isForeign } from '../vectors/chunks.js';
import { announce, errorIn, noteReported, noteWrite, type Verdict } from '../vectors/failures.js';
import type { Arguments } from './arguments.js';
import { wishFor } from './background.js';
import { type Generator, type Kernel, kernelFor } from './kernels.js';
import { type AlgorithmOptions, SILENT_TILES } from './options.js';
import { type Invocation, plan, type Planning, planning } from './planning.js';
import { encoderOf, type Recorder } from './recorder.js';
import { PretendedScratch, Scratch } from './scratch.js';

interface Dispatch {
  readonly kernel: Kernel;
  readonly args: Arguments;
  readonly workgroups: number;
  /** Kept for when the call is recorded again. */
  group?: GPUBindGroup;
}

/** Dispatches under one name, and the bytes to clear before them. */
interface Step {
  readonly label: string;
  readonly clear?: readonly [buffer: GPUBuffer, bytes: number];
  readonly dispatches: Dispatch[];
}

/** A call waits for stand-ins in place of its best kernels only if they have less than this share of the text. */
const WORTH_STANDING_IN = 0.8;

// setImmediates copies them, so one array serves all dispatches. Dawn takes its buffer quicker than the array.
const immediates = new Uint32Array(64);

/** One call of an algorithm. It gathers the work first, so that a call that throws has recorded nothing. */
export class Call {
  traits: Traits;
  /** Whether its kernels are to serve any start, and as many lengths as they can. */
  readonly standsIn = planning.standsIn ?? false;
  readonly silentTiles: number;
  /** Where kernels read the call's `deviceCount`. */
  limit: Sequence | undefined;
  /** Whether it was recorded with its best kernels, and those and its memory are known to be good. */
  isSettled = false;
  readonly #steps: Step[] = [];
  #atEnd: (() => void)[] | undefined;
  #label: string;
  #isCompiled = true;
  #scratch: Scratch | undefined;
  readonly #ownsScratch: boolean;

  constructor(
    private readonly algorithm: string,
    readonly device: GPUDevice,
    public extents: readonly Extent[],
    readonly options: AlgorithmOptions & { readonly [SILENT_TILES]?: number },
  ) {
    this.#label = algorithm;
    this.traits = this.standsIn ? forAnyLength(device) : traitsOf(device);
    this.silentTiles = options[SILENT_TILES] ?? 0;
    this.#ownsScratch = !options.workspace;
    this.#scratch = planning.isProbe ? new PretendedScratch(device, 0) : options.workspace?.on(device);
  }

  /** For a call that promises equal bits: a stand-in takes the tiles and groups of the best kernel, and so rounds alike. */
  keepTiles(): void {
    this.traits = withoutRequests(this.device);
  }

  get kernels(): Set<Kernel> {
    return new Set(this.#steps.flatMap(({ dispatches }) => dispatches.map(({ kernel }) => kernel)));
  }

  get scratch(): Scratch {
    return (this.#scratch ??= new Scratch(this.device, 1));
  }

  clear(buffer: GPUBuffer, bytes: number): void {
    this.#steps.push({ label: this.#label, clear: [buffer, bytes], dispatches: [] });
  }

  /** A profile lists what follows by this name. */
  step(name: string): void {
    this.#label = `${this.algorithm}: ${name}`;
  }

  /** What `work` dispatches runs before all else. */
  atStart(work: () => void): void {
    const later = this.#steps.splice(0);
    work();
    this.#steps.push(...later);
  }

  atEnd(work: () => void): void {
    (this.#atEnd ??= []).push(work);
  }

  /** Whether the device can bind all that a dispatch needs. */
  fits(args: Arguments): boolean {
    args.tables?.bind(this);
    return args.bindings.length <= this.traits.mostBindings;
  }

  /** More workgroups than a dimension holds spill into y, rounded up. */
  dispatch<Shape>(generator: Generator<Shape>, args: Arguments, shape: Shape, workgroups: number): void {
    if (!this.fits(args)) {
      throw new RangeError(
        `These iterators need ${args.bindings.length} storage buffers in one kernel, and the device allows ` +
          `${this.traits.mostBindings}. Select or sort a countingIterator instead, and gather ` +
          'the vectors by the result. Or request a higher maxStorageBuffersPerShaderStage.',
      );
    }
    for (const { buffer } of args.resources) {
      const error = allocationError(buffer);
      if (error) throw error;
    }
    const kernel = kernelFor(this.device, generator, shape, args, this.#fitsImmediates(args));
    kernel.algorithm = this.algorithm;
    if (kernel.error && kernel.verdict) {
      noteReported(this.device, kernel.verdict);
      throw kernel.error;
    }
    this.#isCompiled &&= kernel.isCompiled;
    if (this.#steps.at(-1)?.label !== this.#label) this.#steps.push({ label: this.#label, dispatches: [] });
    this.#steps.at(-1)?.dispatches.push({ kernel, args, workgroups, group: undefined });
  }

  /** Records into `recorder`, or without one submits at once. */
  finish(recorder: Recorder | undefined): void {
    if (this.#atEnd) for (const work of this.#atEnd.splice(0)) work();
    if (recorder instanceof Rehearsal) return recorder.take(this);
    const standIn = this.#isCompiled ? undefined : this.#quickerStandIn();
    if (standIn) {
      for (const kernel of this.kernels) wishFor(kernel);
      this.release();
      return standIn.finish(recorder);
    }
    planning.finished?.(this);
    const verdicts: Verdict[] = [];
    if (recorder) this.#record(encoderOf(recorder), verdicts);
    else if (this.#steps.length > 0) this.#submit(verdicts);
    for (const { leaf, writes } of this.extents) if (writes && leaf.kind === 'device') noteWrite(leaf.vector, verdicts);
    // Where the caller has yet to submit, memory of this call's own is left to the garbage collector.
    if (!recorder) this.release();
  }

  /** Frees the memory that is the call's own. */
  release(): void {
    if (this.#ownsScratch) this.#scratch?.destroy();
  }

  /**
   * What a compiler has yet to read for this call, which roughly tells how long it takes. A kernel that
   * may be refused would take the work with it, so any stand-in is better.
   */
  get #uncompiled(): number {
    const left = [...this.kernels].filter(({ isCompiled }) => !isCompiled);
    return left.reduce((sum, { mayBeRefused, source }) => sum + (mayBeRefused ? Infinity : source.code.length), 0);
  }

  #quickerStandIn(): Call | undefined {
    const { invocation } = planning;
    if (!invocation || this.standsIn || BEST_KERNELS_ONLY in this.device) return undefined;
    // A probe tells without taking memory.
    const probe = planStandIn({ invocation, isProbe: true });
    return probe && probe.#uncompiled < WORTH_STANDING_IN * this.#uncompiled ? planStandIn({ invocation }) : undefined;
  }

  #fitsImmediates({ values }: Arguments): boolean {
    return values.length <= Math.min(immediates.length, this.traits.mostImmediateBytes / 4);
  }

  #submit(verdicts: Verdict[]): void {
    const work = (): void => submit(this.device, (encoder) => this.#record(encoder, verdicts));
    if (!this.extents.some(({ leaf }) => leaf.kind === 'device' && isForeign(leaf.vector))) return work();
    const refusal = errorIn(this.device, work);
    // A kernel that does not compile or a buffer without memory is the cause of the refusal, and is reported itself.
    const causes = Promise.all(verdicts);
    verdicts.push(causes.then((errors) => (errors.some(Boolean) ? undefined : refusal.then(announce))));
  }

  #record(encoder: GPUCommandEncoder, verdicts: Verdict[]): void {
    const isNamed = NAMED_STEPS in encoder;
    let pass: GPUComputePassEncoder | undefined;
    let last: Kernel | undefined;
    try {
      for (const { label, clear, dispatches } of this.#steps) {
        if (!pass || clear || isNamed) {
          pass?.end();
          pass = last = undefined;
          if (clear) encoder.clearBuffer(clear[0], 0, clear[1]);
          pass = encoder.beginComputePass({ label: isNamed ? label : this.algorithm });
        }
        for (const dispatch of dispatches) {
          if (dispatch.kernel !== last) pass.setPipeline((last = dispatch.kernel).pipeline);
          this.#encode(pass, dispatch, verdicts);
        }
      }
    } finally {
      pass?.end();
    }
    this.isSettled = this.#isCompiled && !this.standsIn && verdicts.length === 0;
  }

  #encode(pass: GPUComputePassEncoder, dispatch: Dispatch, verdicts: Verdict[]): void {
    const { scratch } = this;
    const { kernel, args, workgroups } = dispatch;
    if (kernel.verdict) verdicts.push(kernel.verdict);
    if (!this.isSettled) void allocationVerdicts(args.resources, verdicts);
    if (this.#fitsImmediates(args)) {
      pass.setBindGroup(0, (dispatch.group ??= scratch.bindGroup(kernel, args.resources)));
      immediates.set(args.values);
      pass.setImmediates(0, immediates.buffer, 0, 4 * args.values.length);
    } else {
      const { resource, dynamicOffset } = scratch.parameters.slotFor(args.values);
      void allocationVerdicts([resource], verdicts);
      pass.setBindGroup(0, scratch.bindGroup(kernel, [...args.resources, resource]), [dynamicOffset]);
    }
    const rows = Math.ceil(workgroups / this.traits.mostWorkgroups);
    pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
  }
}

/** Gives nothing if the arguments are out of range, or the stand-in asks more of the device than it has. */
export function planStandIn(how: Planning & { readonly invocation: Invocation }): Call | undefined {
  let planned: Call | undefined;
  try {
    plan({ ...how, standsIn: true }, new Rehearsal((call) => (planned = call)));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return planned;
}

/** Takes the place of a stream. The calls that it is given to are planned and handed over, but not recorded. */
export class Rehearsal implements Recorder {
  constructor(readonly take: (call: Call) => void) {}

  get encoder(): GPUCommandEncoder {
    throw new TypeError('The stream of precompile() records nothing. Give it only to algorithms.');
  }
}
