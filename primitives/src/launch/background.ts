// Compiles best kernels while their stand-ins do the work.
import type { Kernel } from './kernels.js';

const wanted = new WeakSet<Kernel>();
const compiling = new Set<Kernel>();

/** Dawn crashes a Node program that exits while a thread compiles. Destroying the device waits for that thread. */
function windUp(): void {
  for (const { device } of compiling) device.destroy();
}

type Listening = Partial<Record<'on' | 'off', (event: 'exit', listener: () => void) => void>>;

/** A kernel is compiled when a second call wants it, so that a call which is made once costs nothing more. */
export function wishFor(kernel: Kernel): void {
  if (kernel.isCompiled || compiling.has(kernel)) return;
  if (!wanted.has(kernel)) return void wanted.add(kernel);
  const { process } = globalThis as { process?: Listening };
  if (compiling.size === 0) process?.on?.('exit', windUp);
  compiling.add(kernel);
  // If it fails, the stand-in goes on giving the same results.
  const done = (): void => {
    compiling.delete(kernel);
    if (compiling.size === 0) process?.off?.('exit', windUp);
  };
  kernel.compileAhead().then(done, done);
}
