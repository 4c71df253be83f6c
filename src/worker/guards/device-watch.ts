import { ON_VECTOR, type WatchedDevice } from '../../../primitives/src/support/memory-watch.js';
import { BEST_KERNELS_ONLY } from '../../../primitives/src/support/best-kernels.js';
import { readBack } from '../../../primitives/src/support/read-back.js';
import type { TypedArrayConstructor } from '../../api/stream.js';
import { MemoryLedger, type Resource } from '../device/memory-ledger.js';
import { makeReadable } from '../device/readable.js';
import { Staging } from '../device/staging.js';
import { bufferWith, CommandStream } from '../device/stream.js';
import { readTexture, textureBytes } from '../device/textures.js';
import { watchBundles } from '../observe/launches.js';
import { watchObjects } from '../observe/registry.js';
import { Skip } from '../row/errors.js';
import { RowScope } from '../row/row-scope.js';
import { ErrorScopes } from './error-scopes.js';
import { patch } from './patch.js';
import { watchQueue } from './queue-watch.js';
import { tap, type TapListener } from './tap.js';
import { Waits } from './waits.js';
import { WorkGuard } from './work-guard.js';

/** Two sessions of one program, each on its own device, must not blame their rows for each other's work. */
const watchedQueues = new WeakSet<GPUQueue>();

/** A device under watch. What is done with it is put down to the row whose turn it is. */
export class DeviceWatch {
  readonly stream: CommandStream;
  readonly errors: ErrorScopes;
  readonly ledger = new MemoryLedger();
  /** For the runner's own buffers, which no row pays for. */
  readonly createOwnBuffer: GPUDevice['createBuffer'];
  readonly createOwnQuerySet: GPUDevice['createQuerySet'];
  readonly createOwnEncoder: GPUDevice['createCommandEncoder'];
  /** Of the row whose turn it is, or was last. */
  guard = new WorkGuard(new RowScope(Infinity));
  readonly waits = new Waits();
  /** Once a library has the device, `destroy()` only means that the library is done with it. */
  isLent = false;
  #lastTurn: Promise<unknown> = Promise.resolve();
  readonly #undo: (() => void)[];
  readonly #scratch: GPUBuffer;
  readonly #staging: Staging;
  readonly #write: GPUQueue['writeBuffer'];

  constructor(readonly device: GPUDevice) {
    this.#scratch = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
    const untap = tap(device, this.#scratch, this.#listener());
    this.stream = new CommandStream(device, () => this.guard.used('recorded into the stream'));
    this.errors = new ErrorScopes(device);
    this.createOwnBuffer = device.createBuffer.bind(device);
    this.createOwnQuerySet = device.createQuerySet.bind(device);
    this.createOwnEncoder = device.createCommandEncoder.bind(device);
    this.#staging = new Staging(this.createOwnBuffer, this.stream);
    this.#write = device.queue.writeBuffer.bind(device.queue);
    const objects = watchObjects(device, (shader) => this.errors.noteShader(shader));
    // A method that is patched twice is undone from the outside in.
    this.#undo = [...watchQueue(this), ...this.#watchDevice(), ...objects, watchBundles(device), untap].reverse();
    watchedQueues.add(device.queue);
    Reflect.set(device, BEST_KERNELS_ONLY, true);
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
    if (this.ledger.refusal(bytes, scope.memoryLimit)) this.submitEarly();
    const refusal = this.ledger.refusal(bytes, scope.memoryLimit);
    if (refusal) scope.end(refusal);
  }

  /** Submits the stream ahead of other work, unless a call and its stamps must stay in one submit. */
  submitEarly(): void {
    if (this.guard.seal !== 'stream') this.stream.submit();
  }

  /** Submits the stream, and waits for the device to finish. */
  async drain(): Promise<void> {
    this.stream.submit();
    await this.device.queue.onSubmittedWorkDone();
  }

  /** A call that writes to the queue would count as working on the GPU. */
  bufferWith(data: ArrayBufferView, usage: number): GPUBuffer {
    return bufferWith(this.device, data, usage, this.guard.seal ? undefined : this.#write);
  }

  async read<T>(buffer: GPUBuffer | GPUTexture, type: TypedArrayConstructor<T>, length?: number): Promise<T> {
    this.guard.bypasses('read a buffer');
    if ('createView' in buffer) {
      return new type(
        (await readTexture(this, buffer)).buffer.slice(
          0,
          length === undefined ? undefined : length * type.BYTES_PER_ELEMENT,
        ),
      );
    }
    const bytes = (length ?? Math.floor(buffer.size / type.BYTES_PER_ELEMENT)) * type.BYTES_PER_ELEMENT;
    const into = new Uint8Array(bytes);
    await this.readInto(buffer, 0, into);
    return new type(into.buffer);
  }

  readInto(buffer: GPUBuffer, offset: number, into: Uint8Array): Promise<void> {
    return readBack(this.#staging, buffer, offset, into);
  }

  /** Destroys what a row made, but for what becomes a spare. */
  async clear({ resources, pool, memoryLimit, failure }: RowScope): Promise<void> {
    // This also carries out what the row has destroyed itself.
    this.stream.discard();
    // A row that failed may have left a read running, which would be rejected with nobody to hear it.
    if (this.waits.open > 0) await this.drain().catch(() => {});
    this.errors.hasCleared ||= resources.size > 0;
    // A buffer of a row that failed may be invalid.
    await this.free(pool && !failure ? pool.exchange(resources, memoryLimit) : [...resources]);
  }

  async free(resources: readonly Resource[]): Promise<void> {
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
    Reflect.deleteProperty(this.device, BEST_KERNELS_ONLY);
    this.#scratch.destroy();
    this.#staging.destroy();
  }

  #listener(): TapListener {
    const { queue: own } = this.device;
    const isOthers = (queue: GPUQueue | undefined): boolean => !!queue && queue !== own && watchedQueues.has(queue);
    return {
      recorded: (encoder, queue) => {
        if (this.stream.isCurrent(encoder)) this.guard.recordedInStream();
        else if (!isOthers(queue)) this.guard.recordedElsewhere(encoder);
      },
      sent: (queue, sending) => void (isOthers(queue) || this.guard.sent(sending, queue === own ? undefined : queue)),
      waits: (on, queue, done) => {
        if (isOthers(queue)) return;
        this.waits.add(done);
        this.guard.waits(on, done);
      },
    };
  }

  #watchDevice(): (() => void)[] {
    const device: WatchedDevice = this.device;
    device[ON_VECTOR] = (vector) => this.guard.scope.inspection?.vectors.push(vector);
    return [
      () => Reflect.deleteProperty(device, ON_VECTOR),
      patch(device, 'createBuffer', (create) => (descriptor) => {
        const { size } = descriptor;
        const limit = device.limits.maxBufferSize;
        if (size > limit)
          this.guard.scope.end(new Skip(`It needs a buffer of ${size} bytes, and the largest here is ${limit}.`));
        const spare = this.#spareFor(descriptor);
        if (spare) return spare;
        const buffer = this.#track(size, () =>
          this.guard.scope.inspection ? makeReadable(create, descriptor) : create(descriptor),
        );
        patch(
          buffer,
          'mapAsync',
          (map) =>
            (...args) => (this.submitEarly(), map(...args)),
        );
        return buffer;
      }),
      patch(
        device,
        'createTexture',
        (create) => (shape) =>
          this.#track(textureBytes(shape), () =>
            this.guard.scope.inspection ? makeReadable(create, shape) : create(shape),
          ),
      ),
      patch(device, 'createQuerySet', (create) => (shape) => this.#track(shape.count * 8, () => create(shape))),
      patch(device, 'destroy', (destroy) => () => {
        if (this.isLent) return undefined;
        this.errors.noteLoss('the benchmark called device.destroy().');
        return destroy();
      }),
    ];
  }

  /** Not within a call, whose time would get the clearing. */
  #spareFor(descriptor: GPUBufferDescriptor): GPUBuffer | undefined {
    const { scope, seal } = this.guard;
    const spare = seal ? undefined : scope.pool?.take(descriptor);
    if (!spare) return undefined;
    this.ledger.pass(spare, scope.resources);
    spare.label = descriptor.label ?? '';
    this.stream.encoder.clearBuffer(spare);
    this.stream.submit();
    return spare;
  }

  #track<T extends Resource>(bytes: number, create: () => T): T {
    this.requireMemory(bytes || 0);
    const resource = create();
    this.ledger.add(resource, bytes || 0, this.guard.scope.resources);
    patch<Resource, 'destroy'>(resource, 'destroy', (destroy) => () => {
      const { scope, seal } = this.guard;
      // A call may read its output back and destroy it, before it can be compared.
      if (seal && scope.inspection && scope.resources.has(resource))
        return void scope.inspection.destroyed.add(resource);
      this.ledger.letGo(resource);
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
