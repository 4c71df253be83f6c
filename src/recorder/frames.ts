import { type Clock, FRAME_MS, realNow, realTimeout } from './clock.js';

type Callback = (time: number) => void;

/** A browser that cannot paint gives no frames, and the program gets them all the same. */
const LATEST_MS = 100;
/** While a program loads, a varying number of frames go by empty. So the clock waits this many for the first work. */
const LOADING_FRAMES = 120;
/** After this long without one, frames have stopped. */
const PAUSE_MS = 1000;
const AWAITS = 1000;

const nextPaint = (
  Reflect.get(globalThis, 'requestAnimationFrame') as ((callback: Callback) => void) | undefined
)?.bind(globalThis);

/** A timer would let other tasks in first. So a task counts as running for as many awaits as it may chain. */
function afterTask(then: () => void, turns = AWAITS): void {
  void Promise.resolve().then(() => (turns > 0 ? afterTask(then, turns - 1) : then()));
}

/**
 * Gives the program its animation frames, and tells where one that submits work ends. Work that merely goes on beside
 * a loop, such as a model that runs behind a spinner, makes no frames.
 */
export class Frames {
  readonly #callbacks = new Map<number, Callback>();
  #lastId = 0;
  #isScheduled = false;
  #isInCallback = false;
  #owesPicture = false;
  #isEnding = false;
  #hasWork = false;
  #isFrame = false;
  #hasDrawn = false;
  #emptyCount = 0;
  #lastStart = -Infinity;
  #lastEnd = -Infinity;

  /** `ready` resolves when the next frame may begin. */
  constructor(
    private readonly clock: Clock | undefined,
    private readonly ready: () => Promise<unknown>,
    private readonly ended: () => void,
  ) {}

  get haveBegun(): boolean {
    return this.#lastId > 0 || this.#hasDrawn;
  }

  get areComing(): boolean {
    return this.#isScheduled || realNow() - Math.max(this.#lastStart, this.#lastEnd) < PAUSE_MS;
  }

  install(): void {
    Object.assign(globalThis, {
      requestAnimationFrame: (callback: Callback) => this.#request(callback),
      cancelAnimationFrame: (id: number) => void this.#callbacks.delete(id),
    });
  }

  submitted(drawsCanvas: boolean): void {
    this.#hasWork = true;
    this.#isFrame ||= this.#isInCallback || drawsCanvas;
    if (!drawsCanvas && !this.haveBegun) this.clock?.step();
    if (drawsCanvas && this.#isInCallback) this.#owesPicture = false;
    else if (drawsCanvas) this.#endAfterTask();
  }

  end(): void {
    const wasFrame = this.#isFrame;
    this.#isFrame = this.#hasWork = false;
    if (!wasFrame) return;
    this.#hasDrawn = true;
    this.#lastEnd = realNow();
    this.#emptyCount = 0;
    this.clock?.step();
    this.ended();
  }

  /** A timer or an event has drawn a frame, unless this is a callback that has awaited something on its way. */
  #endAfterTask(): void {
    if (this.#isEnding) return;
    this.#isEnding = true;
    afterTask(() => {
      if (!this.#owesPicture) this.end();
      this.#isEnding = this.#owesPicture = false;
    });
  }

  #request(callback: Callback): number {
    if (!this.#isScheduled) {
      this.#isScheduled = true;
      // A loop that awaits its work, and only then asks for the next frame.
      this.#isFrame ||= this.#hasWork && this.#lastStart > 0;
      void this.#schedule();
    }
    this.#callbacks.set(++this.#lastId, callback);
    return this.#lastId;
  }

  async #schedule(): Promise<void> {
    await new Promise((resolve) => realTimeout(resolve));
    await this.ready();
    await new Promise((resolve) => {
      nextPaint?.(resolve);
      realTimeout(resolve, nextPaint ? LATEST_MS : Math.max(0, this.#lastStart + FRAME_MS - realNow()));
    });
    this.#begin();
  }

  #begin(): void {
    if (!this.#isFrame && this.#emptyCount++ >= (this.#hasDrawn ? 0 : LOADING_FRAMES)) this.clock?.step();
    this.end();
    this.#lastStart = realNow();
    const time = this.clock?.now() ?? this.#lastStart;
    this.#isScheduled = false;
    this.#isInCallback = this.#owesPicture = true;
    afterTask(() => (this.#isInCallback = false));
    for (const id of this.#callbacks.keys()) {
      // In a microtask of its own, a callback's error is reported as any other, and stops no other callback.
      queueMicrotask(() => {
        const callback = this.#callbacks.get(id);
        this.#callbacks.delete(id);
        callback?.(time);
      });
    }
  }
}
