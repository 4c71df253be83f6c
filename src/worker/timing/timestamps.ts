import type { DeviceWatch } from '../guards/device-watch.js';
import type { CacheFlush } from './cache-flush.js';

const MAX_STAMPS = 4096;
/** What a query set holds, with room left for probes of the clock. */
export const MAX_BRACKETS = MAX_STAMPS / 2 - 2;
const COARSEST_EXACT_STEP_NS = 10_000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/**
 * Times any commands, though WebGPU stamps only passes: a bracket runs from the end of the pass before them to the
 * end of an empty pass after them.
 */
export class Timestamps {
  /** Some backends do not stamp an empty pass. A tiny dispatch then closes the bracket, at a few microseconds. */
  closeWithDispatch = false;
  /** The greatest common divisor of the differences between all stamps so far. */
  stepNs = 0;
  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  readonly #readable: GPUBuffer;
  #lastStamp = 0n;
  #stamps = 0;
  #spans: (readonly [start: number, end: number])[] = [];

  constructor(private readonly watch: DeviceWatch) {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const count = MAX_STAMPS;
    this.#querySet = watch.createOwnQuerySet({ type: 'timestamp', count });
    this.#resolved = watch.createOwnBuffer({ size: count * 8, usage: QUERY_RESOLVE | COPY_SRC });
    this.#readable = watch.createOwnBuffer({ size: count * 8, usage: COPY_DST | MAP_READ });
  }

  /** Browsers round them, Chrome to 65,536 ns, so that pages cannot time their way into secrets. */
  get isRounded(): boolean {
    return this.stepNs > COARSEST_EXACT_STEP_NS;
  }

  /** Forgets the stamps of a batch that was abandoned. */
  restart(): void {
    this.#stamps = 0;
    this.#spans = [];
  }

  /** Has a pass stamp its end. With `endsSpan`, the time since the stamp before is one of those collected. */
  stamp(endsSpan = false): GPUComputePassDescriptor {
    if (endsSpan) this.#spans.push([this.#stamps - 1, this.#stamps]);
    return { timestampWrites: { querySet: this.#querySet, endOfPassWriteIndex: this.#stamps++ } };
  }

  bracket(flush: CacheFlush, cold: boolean, record: () => void): void {
    const { stream } = this.watch;
    flush.record(stream.encoder, cold, this.stamp());
    record();
    this.mark(stream.encoder, flush, this.#stamps - 1);
  }

  /** Stamps the end of what an encoder holds so far, and gives the stamp's number. With `start`, that ends a span. */
  mark(encoder: Pick<GPUCommandEncoder, 'beginComputePass'>, flush: CacheFlush, start?: number): number {
    if (start !== undefined) this.#spans.push([start, this.#stamps]);
    if (this.closeWithDispatch) flush.record(encoder, false, this.stamp());
    else encoder.beginComputePass(this.stamp()).end();
    return this.#stamps - 1;
  }

  /** How many are recorded, and not yet collected. */
  get count(): number {
    return this.#stamps;
  }

  /** Submits the stream, and gives the nanoseconds of each span since the last call. They can be zero or less. */
  async collect(): Promise<number[]> {
    const { stream, errors } = this.watch;
    const [stamps, spans] = [this.#stamps, this.#spans];
    if (stamps === 0) return [];
    this.restart();
    stream.encoder.resolveQuerySet(this.#querySet, 0, stamps, this.#resolved, 0);
    stream.encoder.copyBufferToBuffer(this.#resolved, 0, this.#readable, 0, stamps * 8);
    stream.submit();
    await errors.check();
    await this.#readable.mapAsync(GPUMapMode.READ, 0, stamps * 8);
    const times = new BigUint64Array(this.#readable.getMappedRange(0, stamps * 8));
    const durations = spans.map((span) => {
      const [start = 0n, end = 0n] = span.map((at) => times[at]);
      return start === 0n ? 0 : Number(end - start);
    });
    this.#learnStep(times.subarray(0, 64));
    this.#readable.unmap();
    return durations;
  }

  #learnStep(stamps: BigUint64Array): void {
    for (const stamp of stamps.filter((each) => each > 0n)) {
      if (this.#lastStamp > 0n) this.stepNs = gcd(this.stepNs, Math.abs(Number(stamp - this.#lastStamp)));
      this.#lastStamp = stamp;
    }
  }

  destroy(): void {
    for (const resource of [this.#querySet, this.#resolved, this.#readable]) resource.destroy();
  }
}
