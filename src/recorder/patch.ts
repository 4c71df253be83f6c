type Around<Self, Args extends unknown[], Result> = (self: Self, args: Args, call: (...args: Args) => Result) => Result;

let isOwnCall = false;

/** The recorder's own use of WebGPU, which is not recorded. */
export function unrecorded<T>(work: () => T): T {
  const was = isOwnCall;
  isOwnCall = true;
  try {
    return work();
  } finally {
    isOwnCall = was;
  }
}

export const prototypeOf = (type: string): object | undefined =>
  (Reflect.get(globalThis, type) as { prototype: object } | undefined)?.prototype;

/** Puts `around` in the place of a method of a global class, where this runtime has that. */
export function wrap<Self, Args extends unknown[] = unknown[], Result = unknown>(
  type: string,
  method: string,
  around: Around<Self, Args, Result>,
): void {
  const prototype = prototypeOf(type);
  const real = prototype && (Reflect.get(prototype, method) as ((...args: Args) => Result) | undefined);
  if (!real) return;
  Reflect.set(prototype, method, function (this: Self, ...args: Args): Result {
    return isOwnCall ? real.apply(this, args) : around(this, args, (...given) => real.apply(this, given));
  });
}
