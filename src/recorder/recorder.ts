import { messageOf } from '../base/errors.js';
import {
  BEAT_MS,
  type Fault,
  LOOP_FRAMES,
  type Order,
  type RecorderLink,
  type RecorderSettings,
} from '../protocol/recorder.js';
import { Canvases } from './canvas.js';
import { Clock, realInterval, seedRandom } from './clock.js';
import { wrapCreation } from './creation.js';
import { describe } from './describe.js';
import { type Device, wrapDevices } from './devices.js';
import { wrapEncoders } from './encoders.js';
import { Frames } from './frames.js';
import { type Resource, resourceOf } from './objects.js';
import { type Keeper, wrapQueue } from './queue.js';
import { Take } from './take.js';
import { wrapVideo } from './video.js';

/**
 * Wraps the WebGPU of one page, worker or script. Whether there is a frame loop shows only later, so it keeps all from
 * the start, drops that once there is one, and begins again at the first frame to keep.
 */
export class Recorder implements Keeper {
  /** Once it has its frames, the program can no longer change or await anything on the GPU. */
  isOver = false;
  readonly canvases: Canvases;
  readonly #omitted = new Set<string>();
  readonly #frames: Frames;
  readonly #devices = new Map<GPUDevice, Device>();
  readonly #destroyed = new WeakSet<object>();
  readonly #pending = new Set<Promise<unknown>>();
  readonly #saved = new Set<string>();
  #takes: Map<GPUDevice, Take> | undefined = new Map();
  #isFromStart = true;
  #putOff: (() => void)[] = [];
  #skip: number;
  #frameCount = 0;
  #submitCount = 0;
  #compiledCount = 0;
  #loadingCount = 0;
  #hasUsedDestroyed = false;
  #hold: { over: Promise<void>; end(): void } | undefined;

  constructor(
    private readonly settings: RecorderSettings,
    private readonly link: RecorderLink,
  ) {
    const { seed, skip = Infinity, isShown, adapter } = settings;
    const clock = seed === undefined ? undefined : new Clock(() => this.#ignoresTimers());
    if (seed !== undefined) seedRandom(seed);
    clock?.install();
    this.#skip = skip;
    this.#frames = new Frames(
      clock,
      () => this.#ready(),
      () => this.#frameEnded(),
    );
    this.#frames.install();
    this.canvases = new Canvases(isShown, () => this.#frameCount, this.#omitted);
    this.canvases.install();
    wrapDevices(
      adapter,
      (work) => this.#load(work),
      (device, facts) => this.#adopt(device, facts),
    );
    wrapCreation((work) => this.#load(work).finally(() => this.#compiledCount++));
    wrapEncoders();
    wrapQueue(this);
    wrapVideo(() => this.#frameCount);
    (realInterval(() => this.#beat(), BEAT_MS) as { unref?(): void }).unref?.();
    this.#beat();
  }

  obey(order: Order): void {
    if (order === 'hold') {
      let end = (): void => {};
      this.#hold ??= { over: new Promise((resolve) => (end = resolve)), end: () => end() };
    } else if (order === 'go') {
      this.#hold?.end();
      this.#hold = undefined;
    } else if (order === 'start') {
      this.#skip = this.#frameCount + 1;
    } else {
      this.#frames.end();
      const isStranded = this.#hasUsedDestroyed && [...this.#devices.keys()].every((each) => this.#destroyed.has(each));
      if (isStranded && !this.isOver) this.#fail('lost', 'The program destroyed it, and went on submitting work.');
      else if (this.#takes && this.#isFromStart) this.#finish(false);
      else this.#fail('stopped');
    }
  }

  /** Where the device's work goes, if it is being kept. */
  takeOf(device: GPUDevice): Take | undefined {
    if (!this.#takes || this.isOver) return undefined;
    const take = this.#takes.get(device) ?? new Take(device, this.#isFromStart, this.link, this.#saved);
    this.#takes.set(device, take);
    return take;
  }

  /** A page that has been set up twice, as React's strict mode does, may go on with its first device beside the second. */
  ignores(device: GPUDevice): boolean {
    this.#hasUsedDestroyed ||= this.#destroyed.has(device);
    return this.isOver || this.#destroyed.has(device);
  }

  submitted(canvases: readonly Resource[]): void {
    this.#submitCount++;
    for (const canvas of canvases) this.canvases.show(canvas);
    this.#frames.submitted(canvases.length > 0);
  }

  /** The next frame waits for it, so that a slow GPU or compiler changes nothing in what the program does. */
  waitFor<T>(work: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = work.catch(() => {}).then(() => this.#pending.delete(settled));
    this.#pending.add(settled);
    return work.then((value) => value);
  }

  /** What a take has yet to read must stay. */
  destroy(object: object, destroy: () => void): void {
    const resource = resourceOf(object);
    if (!resource) this.#destroyed.add(object);
    const take = this.#takes?.get(resource?.device ?? (object as GPUDevice));
    if (take && (!resource || take.resources.has(resource))) this.#putOff.push(destroy);
    else destroy();
  }

  #load<T>(work: Promise<T>): Promise<T> {
    this.#loadingCount++;
    return this.waitFor(work).finally(() => this.#loadingCount--);
  }

  #ignoresTimers(): boolean {
    const isInLoop = this.#frames.areComing || (this.#frames.haveBegun && this.#pending.size > 0);
    return isInLoop || this.#loadingCount > 0 || this.#hold !== undefined;
  }

  #adopt(device: GPUDevice, facts: Device): void {
    this.#devices.set(device, facts);
    void device.lost.then(({ message }) => this.#destroyed.has(device) || this.#fail('lost', message));
  }

  #ready(): Promise<unknown> {
    return this.isOver ? new Promise(() => {}) : Promise.all([...this.#pending, this.#hold?.over]);
  }

  #beat(): void {
    const status = {
      hasDevice: this.#devices.size > 0,
      frames: this.#frameCount,
      submits: this.#submitCount,
      compiled: this.#compiledCount,
      isBusy: this.#pending.size > 0,
      hasBlankCanvas: this.canvases.areBlank === true,
    };
    this.link.report({ type: 'status', status });
  }

  #frameEnded(): void {
    if (this.isOver) return;
    const count = ++this.#frameCount;
    if (count === this.#skip + this.settings.frames) return this.#finish(true);
    if (count !== this.#skip && (count !== LOOP_FRAMES || count > this.#skip)) return;
    for (const take of this.#takes?.values() ?? []) take.drop();
    for (const destroy of this.#putOff.splice(0)) destroy();
    this.#takes = count === this.#skip ? new Map() : undefined;
    this.#isFromStart = false;
  }

  #fail(fault: Fault, detail = ''): void {
    if (this.isOver && fault === 'stopped') return;
    this.isOver = true;
    this.#beat();
    this.link.report({ type: 'failed', fault, frames: this.#frameCount, detail });
  }

  #finish(hasLoop: boolean): void {
    if (this.isOver) return;
    if (!hasLoop && this.#frameCount >= LOOP_FRAMES) return this.#fail('stopped');
    const takes = [...(this.#takes?.values() ?? [])].filter(({ commandCount }) => commandCount > 0);
    const isGone = ({ device }: Take): number => Number(this.#destroyed.has(device));
    const [take, ...others] = takes.sort(
      (a, b) => isGone(a) - isGone(b) || b.canvases.size - a.canvases.size || b.commandCount - a.commandCount,
    );
    if (!take) return this.#fail('no-work', [...this.#devices.values()].find((it) => it.firstError)?.firstError);
    this.isOver = true;
    for (const other of others) {
      other.drop();
      this.#omitted.add(`The ${other.commandCount} commands of another device, since a capture holds one device.`);
    }
    this.link.report({ type: 'saving' });
    this.#save(take, hasLoop).catch((error: unknown) => this.#fail('unreadable', messageOf(error)));
  }

  async #save(take: Take, hasLoop: boolean): Promise<void> {
    await take.complete();
    const { firstError, ...device } = this.#devices.get(take.device) as Device;
    if (take.invalid !== undefined) return this.#fail('invalid', firstError ?? take.invalid);
    const { omitted, ...lists } = await describe(take);
    const frames = hasLoop ? { skip: this.#skip, frames: this.settings.frames } : { frames: 1 };
    this.link.report({
      type: 'done',
      recorded: { ...device, ...frames, omitted: [...this.#omitted, ...omitted], ...lists },
    });
  }
}
