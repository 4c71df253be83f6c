// A clock and a Math.random that give the same values in every run.
import { randomU32 } from '../api/random.js';

export const FRAME_MS = 1000 / 60;
/** What `Date.now()` gives at the start. */
const EPOCH = Date.UTC(2026, 0, 1);
/** A program that reads the clock this often in one frame is waiting for it to move. */
const SPINNING_READS = 100_000;
const SPIN_MS = 0.01;

type Timer = (callback: unknown, delay?: number, ...rest: unknown[]) => unknown;

/** Taken before they are replaced. */
export const realNow = performance.now.bind(performance);
export const realTimeout = globalThis.setTimeout.bind(globalThis);
export const realInterval = globalThis.setInterval.bind(globalThis);

/** Chris Doty-Humphrey's Small Fast Counting generator, whose 128 bits of state do not repeat in a program's life. */
export function seedRandom(seed: number): void {
  let [a = 0, b = 0, c = 0, count = 0] = randomU32(4, seed);
  Math.random = () => {
    const word = (a + b + count) | 0;
    count = (count + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return (word >>> 0) / 2 ** 32;
  };
}

/** Stands still between frames. Where there are none, timers move it, so that a program that waits for a time gets there. */
export class Clock {
  #ms = 0;
  #reads = 0;

  readonly now = (): number => (++this.#reads > SPINNING_READS ? (this.#ms += SPIN_MS) : this.#ms);

  /** While it `ignoresTimers`, how many of them fire depends on the machine. */
  constructor(private readonly ignoresTimers: () => boolean) {}

  step(): void {
    this.#moveTo(this.#ms + FRAME_MS);
  }

  install(): void {
    performance.now = this.now;
    const date = (): number => EPOCH + Math.floor(this.now());
    Date.now = date;
    globalThis.Date = new Proxy(Date, {
      construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [date()], target),
      apply: (real) => new real(date()).toString(),
    });
    const { timeline } = (Reflect.get(globalThis, 'document') ?? {}) as { timeline?: object };
    if (timeline) Object.defineProperty(timeline, 'currentTime', { get: this.now });
    for (const name of ['setTimeout', 'setInterval']) {
      const apply = (real: Timer, _: unknown, [callback, delay, ...rest]: Parameters<Timer>): unknown =>
        real(this.#timed(callback, Number(delay) || 0), delay, ...rest);
      Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name) as Timer, { apply }));
    }
  }

  #moveTo(ms: number): void {
    if (ms <= this.#ms) return;
    this.#ms = ms;
    this.#reads = 0;
  }

  #timed(callback: unknown, delay: number): unknown {
    if (typeof callback !== 'function') return callback;
    let due = this.#ms;
    const arrive = (): void => void (this.ignoresTimers() || this.#moveTo((due += delay)));
    return function (this: unknown, ...args: unknown[]): unknown {
      arrive();
      return callback.apply(this, args);
    };
  }
}
