import type { TypedArrayConstructor } from '../../api/stream.js';
import { readBack, type ReadBackPath } from '../../base/read-back.js';
import { Skip } from '../errors.js';
import { ErrorScopes } from './error-scopes.js';
import { Ledger, type Resource, textureBytes } from './ledger.js';
import { patch } from './patch.js';
import { RowScope } from './row-scope.js';
import { CommandStream } from './stream.js';
import { QUEUE_WRITES, tap, type TapListener } from './tap.js';
import { WorkGuard } from './work-guard.js';

/** Two sessions of one program, each on its own device, must not blame their rows for each other's work. */
const watchedQueues = new WeakSet<GPUQueue>();

/** A device under watch. What is done with it is put down to the row whose turn it is. */
export class DeviceWatch {
  readonly stream: CommandStream;
  readonly errors: ErrorScopes;
  readonly ledger = new Ledger();
  /** For the runner's own buffers, which no row pays for. */
  readonly createOwnBuffer: GPUDevice['createBuffer'];
  readonly createOwnQuerySet: GPUDevice['createQuerySet'];
  /** Of the row whose turn it is, or was last. */
  guard = new WorkGuard(new RowScope(Infinity));
  /** How many waits for a GPU have begun, and how many of them have not ended. */
  readonly waits = { begun: 0, open: 0 };
  #lastTurn: Promise<unknown> = Promise.resolve();
  readonly #undo: (() => void)[];
  readonly #scratch: GPUBuffer;

  constructor(readonly device: GPUDevice) {
    this.#scratch = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
    const untap = tap(device, this.#scratch, this.#listener());
    this.stream = new CommandStream(device, () => this.guard.used('recorded into the stream'));
    this.errors = new ErrorScopes(device);
    this.createOwnBuffer = device.createBuffer.bind(device);
    this.createOwnQuerySet = device.createQuerySet.bind(device);
    this.#undo = [...this.#watchQueue(), ...this.#watchDevice(), untap];
    watchedQueues.add(device.queue);
  }

  /**
   * Gives a row the device, once the turns before have ended. The work must leave nothing in the stream and no error
   * uncollected. If it throws, that is seen to here, and the row's failure is thrown.
   */
  turn<T>(guard: WorkGuard, work: () => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(async () => {
      this.guard = guard;
      try {
        return await work();
      } catch (error) {
        guard.scope.note(error);
        this.stream.discard();
        const rejection = await this.errors.take();
        if (rejection) guard.scope.note(rejection);
        throw guard.scope.failure;
      }
    });
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  requireMemory(bytes: number): void {
    const { scope } = this.guard;
    // Resources that wait for the next submit to be destroyed may make the room.
    if (this.ledger.refusal(bytes, scope.memoryLimit)) this.#submitEarly();
    const refusal = this.ledger.refusal(bytes, scope.memoryLimit);
    if (refusal) scope.end(refusal);
  }

  /** Submits the stream, and waits for the device to finish. */
  async drain(): Promise<void> {
    this.stream.submit();
    await this.device.queue.onSubmittedWorkDone();
  }

  async read<T>(buffer: GPUBuffer, type: TypedArrayConstructor<T>, length?: number): Promise<T> {
    this.guard.bypasses('read a buffer');
    const bytes = (length ?? Math.floor(buffer.size / type.BYTES_PER_ELEMENT)) * type.BYTES_PER_ELEMENT;
    const into = new Uint8Array(bytes);
    const path: ReadBackPath = {
      createBuffer: this.createOwnBuffer,
      submit: (record) => (record(this.stream.encoder), this.stream.submit()),
    };
    await readBack(path, buffer, 0, into);
    return new type(into.buffer);
  }

  /** Destroys what a row made. */
  async clear({ resources }: RowScope): Promise<void> {
    this.stream.discard();
    for (const resource of resources) resource.destroy();
    // Dawn frees memory only once a later submit has completed, and notices that at the submit after it.
    for (let round = 0; round < 2; round++) {
      this.stream.encoder.clearBuffer(this.#scratch);
      await this.drain();
    }
  }

  /** Gives the device back as it was. */
  release(): void {
    for (const undo of this.#undo) undo();
    watchedQueues.delete(this.device.queue);
    this.#scratch.destroy();
  }

  #listener(): TapListener {
    const { queue: own } = this.device;
    const isOthers = (queue: GPUQueue | undefined): boolean => !!queue && queue !== own && watchedQueues.has(queue);
    const ended = (): void => void this.waits.open--;
    return {
      recorded: (encoder, queue) => {
        if (this.stream.isCurrent(encoder)) this.guard.recordedInStream();
        else if (!isOthers(queue)) this.guard.recordedElsewhere(encoder);
      },
      sent: (queue, sending) => void (isOthers(queue) || this.guard.sent(sending, queue === own ? undefined : queue)),
      waits: (on, queue, done) => {
        if (isOthers(queue)) return;
        this.waits.begun++;
        this.waits.open++;
        done.then(ended, ended);
        this.guard.waits(on, done);
      },
    };
  }

  /** Direct use of the queue stays in order with the stream. */
  #watchQueue(): (() => void)[] {
    const { queue } = this.device;
    const direct = (['submit', ...QUEUE_WRITES] as const)
      .filter((name) => name in queue)
      .map((name) =>
        patch(queue, name, (original) => (...args: unknown[]) => {
          this.guard.bypasses(`called queue.${name}()`);
          this.#submitEarly();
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
        if (size > limit)
          this.guard.scope.end(new Skip(`It needs a buffer of ${size} bytes, and the largest here is ${limit}.`));
        const buffer = this.#track(size, () => create(descriptor));
        patch(buffer, 'mapAsync', (original) => this.#afterStream(original));
        return buffer;
      }),
      patch(device, 'createTexture', (create) => (shape) => this.#track(textureBytes(shape), () => create(shape))),
      patch(device, 'createQuerySet', (create) => (shape) => this.#track(shape.count * 8, () => create(shape))),
      patch(device, 'createShaderModule', (create) => (descriptor) => this.errors.noteShader(create(descriptor))),
      patch(device, 'destroy', (destroy) => () => {
        this.errors.noteLoss('the benchmark called device.destroy().');
        return destroy();
      }),
    ];
  }

  /** A call and its stamps must stay in one submit. */
  #submitEarly(): void {
    if (this.guard.seal !== 'stream') this.stream.submit();
  }

  #afterStream<Args extends unknown[], T>(wait: (...args: Args) => T): (...args: Args) => T {
    return (...args) => {
      this.#submitEarly();
      return wait(...args);
    };
  }

  #track<T extends Resource>(bytes: number, create: () => T): T {
    this.requireMemory(bytes || 0);
    const resource = create();
    this.ledger.add(resource, bytes || 0, this.guard.scope.resources);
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
