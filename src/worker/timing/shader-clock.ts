import { bindGroup, kernelOf } from '../device/kernels.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { CacheFlush } from './cache-flush.js';
import spinSource from './spin.wgsl';
import type { Timestamps } from './timestamps.js';

/** The nanoseconds of two probes of the same length. They grow as the shader clock falls. */
export type Reading = readonly number[];

export const PROBES = 2;
// A probe takes about 0.1 ms on a fast GPU, and a long spin about 1 ms.
const ROUNDS = { leadIn: 1, probe: 4096, long: 32_768 };
const MAX_LONG_SPINS = 100;
// A driver lowers the clock of a GPU that idles for half of the time.
const SPIN_PER_SLOW_WAIT = 3;
const UNIFORM_ALIGNMENT = 256;

/** Reads the shader clock by timing a spin, and holds it up by spinning. Neither touches a cache or needs power. */
export class ShaderClock {
  readonly #pipeline: GPUComputePipeline;
  readonly #groups: Readonly<Record<keyof typeof ROUNDS, GPUBindGroup>>;
  readonly #buffers: readonly GPUBuffer[];
  #longSpinMs = 1;

  constructor(
    private readonly watch: DeviceWatch,
    private readonly timestamps: Timestamps,
    /** For how long the GPU idles at the end of each wait, where a runtime is slow to notice it. */
    private readonly waitMs = 0,
  ) {
    const { device, stream, createOwnBuffer } = watch;
    const { STORAGE, UNIFORM, COPY_DST } = GPUBufferUsage;
    const kernel = kernelOf(device, spinSource);
    const word = createOwnBuffer({ size: 4, usage: STORAGE });
    const counts = createOwnBuffer({ size: 3 * UNIFORM_ALIGNMENT, usage: UNIFORM | COPY_DST });
    const group = (slot: number, rounds: number): GPUBindGroup => {
      const offset = slot * UNIFORM_ALIGNMENT;
      stream.write(counts, Uint32Array.of(rounds), offset);
      return bindGroup(device, kernel, [{ buffer: word }, { buffer: counts, offset, size: 4 }]);
    };
    this.#pipeline = kernel.pipeline;
    this.#buffers = [word, counts];
    this.#groups = { leadIn: group(0, ROUNDS.leadIn), probe: group(1, ROUNDS.probe), long: group(2, ROUNDS.long) };
  }

  /** A probe is shorter than two steps of rounded timestamps. */
  get canProbe(): boolean {
    return !this.timestamps.isRounded;
  }

  /** Times so many long spins in a bracket, which shares no buffer with them. It gives nanoseconds. */
  async timeSpins(flush: CacheFlush, spins: number): Promise<number> {
    this.timestamps.bracket(flush, false, () => this.#spin(this.#groups.long, spins));
    const [ns = 0] = await this.timestamps.collect();
    if (ns > 0 && spins > 0) this.#longSpinMs = ns / 1e6 / spins;
    return ns;
  }

  /** Records the probes as the next spans of the timestamps. The lead-in fetches what a flush has evicted. */
  recordProbes(): void {
    this.#spin(this.#groups.leadIn, 1, this.timestamps.stamp());
    for (let probe = 0; probe < PROBES; probe++) this.#spin(this.#groups.probe, 1, this.timestamps.stamp(true));
  }

  /** Records up to about so many milliseconds of spinning. */
  recordBusy(ms: number): void {
    const spins = Math.min(MAX_LONG_SPINS, Math.floor(ms / this.#longSpinMs));
    if (spins > 0) this.#spin(this.#groups.long, spins);
  }

  /** Makes up for the idling of the wait that follows. */
  recordBeforeWait(): void {
    this.recordBusy(SPIN_PER_SLOW_WAIT * this.waitMs);
  }

  /** Keeps the GPU busy for a while, and then probes. */
  async read(busyMs: number): Promise<Reading> {
    this.timestamps.restart();
    this.recordBusy(busyMs);
    this.recordProbes();
    if (busyMs > 0) this.recordBeforeWait();
    const reading = await this.timestamps.collect();
    const probeMs = Math.min(...reading) / 1e6;
    if (probeMs > 0) this.#longSpinMs = (probeMs * ROUNDS.long) / ROUNDS.probe;
    return reading;
  }

  destroy(): void {
    for (const buffer of this.#buffers) buffer.destroy();
  }

  #spin(group: GPUBindGroup, times: number, descriptor: GPUComputePassDescriptor = {}): void {
    const pass = this.watch.stream.encoder.beginComputePass(descriptor);
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, group);
    // Each writes the word that the next one reads, so they run one after another.
    for (let time = 0; time < times; time++) pass.dispatchWorkgroups(1);
    pass.end();
  }
}
