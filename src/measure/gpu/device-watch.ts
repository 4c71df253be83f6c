import { readBack, type ReadBackPath } from '../../base/read-back.js';
import { ErrorScopes } from './error-scopes.js';
import { Skip } from './errors.js';
import { Ledger, type Resource, textureBytes } from './ledger.js';
import { patch } from './patch.js';
import { CommandStream } from './stream.js';
import type { TypedArrayConstructor } from '../../api/stream.js';

const DIRECT_METHODS = ['submit', 'writeBuffer', 'writeTexture'] as const;

/** A device under watch: it counts what rows allocate, and keeps direct use of the queue in order with the stream. */
export class DeviceWatch {
  readonly stream: CommandStream;
  readonly errors: ErrorScopes;
  readonly ledger = new Ledger();
  /** For the runner's own buffers, which no row pays for. */
  readonly createOwnBuffer: GPUDevice['createBuffer'];
  readonly createOwnQuerySet: GPUDevice['createQuerySet'];
  /** Set while calls are being timed in the stream, where work that goes round it would escape the timer. */
  sealed = false;
  /** The first error that ended the row. It stands even if the benchmark catches it. */
  verdict: Error | undefined;
  readonly #undo: (() => void)[];
  readonly #scratch: GPUBuffer;

  constructor(readonly device: GPUDevice) {
    this.stream = new CommandStream(device);
    this.errors = new ErrorScopes(device);
    this.createOwnBuffer = device.createBuffer.bind(device);
    this.createOwnQuerySet = device.createQuerySet.bind(device);
    this.#scratch = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
    this.#undo = [...this.#watchQueue(), ...this.#watchDevice()];
  }

  end(error: Error): never {
    this.verdict ??= error;
    throw error;
  }

  requireMemory(bytes: number): void {
    // Resources that wait for the next submit to be destroyed may make the room.
    if (!this.sealed && this.ledger.refusal(bytes)) this.stream.submitEarly();
    const refusal = this.ledger.refusal(bytes);
    if (refusal) this.end(refusal);
  }

  /** Submits the stream, and waits for the device to finish. */
  async finish(): Promise<void> {
    this.stream.submit();
    await this.device.queue.onSubmittedWorkDone();
  }

  async read<T>(buffer: GPUBuffer, type: TypedArrayConstructor<T>, length?: number): Promise<T> {
    if (this.sealed) this.end(escapedWork('read a buffer'));
    const bytes = (length ?? Math.floor(buffer.size / type.BYTES_PER_ELEMENT)) * type.BYTES_PER_ELEMENT;
    const into = new Uint8Array(bytes);
    const path: ReadBackPath = {
      createBuffer: this.createOwnBuffer,
      submit: (record) => (record(this.stream.encoder), this.stream.submitEarly()),
    };
    await readBack(path, buffer, 0, into);
    return new type(into.buffer);
  }

  /** Destroys what the row made. */
  async clear(): Promise<void> {
    this.sealed = false;
    this.verdict = undefined;
    this.stream.discard();
    this.ledger.destroyRow();
    // Dawn frees memory only once a later submit has completed, and notices that at the submit after it.
    for (let round = 0; round < 2; round++) {
      this.stream.encoder.clearBuffer(this.#scratch);
      await this.finish();
    }
  }

  /** Gives the device back as it was. */
  release(): void {
    for (const undo of this.#undo) undo();
    this.#scratch.destroy();
  }

  #watchQueue(): (() => void)[] {
    const { queue } = this.device;
    const direct = DIRECT_METHODS.map((name) =>
      patch(queue, name, (original) => (...args: unknown[]) => {
        if (this.sealed) this.end(escapedWork(`called queue.${name}()`));
        this.stream.submitEarly();
        return Reflect.apply(original, queue, args) as undefined;
      }),
    );
    return [...direct, patch(queue, 'onSubmittedWorkDone', (original) => this.#afterStream(original))];
  }

  #watchDevice(): (() => void)[] {
    const { device } = this;
    return [
      patch(device, 'createBuffer', (create) => (descriptor) => {
        const { size } = descriptor;
        const limit = device.limits.maxBufferSize;
        if (size > limit) this.end(new Skip(`It needs a buffer of ${size} bytes, and the largest here is ${limit}.`));
        const buffer = this.#track(size, () => create(descriptor));
        patch(buffer, 'mapAsync', (original) => this.#afterStream(original));
        return buffer;
      }),
      patch(device, 'createTexture', (create) => (shape) => this.#track(textureBytes(shape), () => create(shape))),
      patch(device, 'createQuerySet', (create) => (shape) => this.#track(shape.count * 8, () => create(shape))),
      patch(device, 'destroy', (destroy) => () => {
        this.errors.noteLoss('the benchmark called device.destroy().');
        return destroy();
      }),
    ];
  }

  #afterStream<Args extends unknown[], T>(wait: (...args: Args) => T): (...args: Args) => T {
    return (...args) => {
      if (!this.sealed) this.stream.submitEarly();
      return wait(...args);
    };
  }

  #track<T extends Resource>(bytes: number, create: () => T): T {
    this.requireMemory(bytes || 0);
    const resource = create();
    this.ledger.add(resource, bytes || 0);
    patch<Resource, 'destroy'>(resource, 'destroy', (destroy) => () => {
      // Work that is recorded but not yet submitted may use it.
      this.stream.afterSubmit(() => {
        this.ledger.remove(resource);
        destroy();
      });
      return undefined;
    });
    return resource;
  }
}

export function escapedWork(what: string): Error {
  return new Error(
    `A timed callback ${what}, so its work would run outside the timestamps. Record into stream.encoder, upload ` +
      'with stream.write() and give a primitive the stream as its first argument; or pass { sync: true } to ' +
      'state.run() to time it by the wall clock.',
  );
}
