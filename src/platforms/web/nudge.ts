import { tap } from '../../worker/guards/tap.js';

// Taken before the tracer and the watch wrap them: these are not a row's doing.
const { setTimeout: later } = globalThis;

/** Firefox looks for finished work every 100 ms, and at each submit. So while anything waits, it is sent empty ones. */
export function nudgeWhileWaiting(device: GPUDevice): void {
  const submit = device.queue.submit;
  const waiting = new Map<GPUQueue, number>();
  const nudge = (queue: GPUQueue): void => {
    if (waiting.get(queue) === 0) return void waiting.delete(queue);
    submit.call(queue, []);
    later(nudge, 1, queue);
  };
  tap(device, device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST }), {
    recorded() {},
    sent() {},
    waits(_, queue, done) {
      if (!queue) return;
      if (!waiting.has(queue)) later(nudge, 0, queue);
      const count = (by: number): void => void waiting.set(queue, (waiting.get(queue) ?? 0) + by);
      count(1);
      done.then(
        () => count(-1),
        () => count(-1),
      );
    },
  });
}
