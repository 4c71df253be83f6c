const FRAME_MS = 16;

// Taken before a tracer wraps them: a library's loop of frames never ends, and nobody waits for it.
const { setTimeout: later, clearTimeout: cancel } = globalThis;

/** What a library such as three.js expects of any page or worker, where Node or Deno lacks it. */
export function defineFrames(): void {
  const requestAnimationFrame = (callback: (now: number) => void): number => {
    const timer = later(() => callback(performance.now()), FRAME_MS) as unknown as { unref?(): void };
    timer.unref?.();
    return Number(timer);
  };
  for (const [name, value] of Object.entries({
    self: globalThis,
    requestAnimationFrame,
    cancelAnimationFrame: (id: number) => cancel(id),
  })) {
    if (!(name in globalThis)) Reflect.set(globalThis, name, value);
  }
}
