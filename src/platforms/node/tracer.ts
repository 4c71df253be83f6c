import { AsyncResource, createHook, executionAsyncResource } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import type { Trace, Tracer } from '../../worker/guards/tracer.js';

// These end by themselves. Others, such as a socket or stdout, may stay open for good.
const WAITED_FOR = new Set([
  'Timeout',
  'Immediate',
  'FSREQCALLBACK',
  'FSREQPROMISE',
  'FILEHANDLECLOSEREQ',
  'PROCESSWRAP',
]);

interface Origin {
  readonly rowId: string;
}

const origins = new WeakMap<object, Origin>();

/** The row that started the code that is running, such as the code that has just thrown. */
export function rowOfRunningCode(): string | undefined {
  return origins.get(executionAsyncResource())?.rowId;
}

export function startTracer(): Tracer {
  const pending = new Map<number, { origin: Origin; resource: { hasRef?(): boolean } }>();
  const hook = createHook({
    init(id, type, _, resource) {
      const origin = origins.get(executionAsyncResource());
      if (!origin) return;
      origins.set(resource, origin);
      if (WAITED_FOR.has(type)) pending.set(id, { origin, resource });
    },
    destroy: (id) => void pending.delete(id),
  }).enable();

  const trace = (rowId: string): Trace => {
    const [origin, root] = [{ rowId }, new AsyncResource('primbench')];
    origins.set(root, origin);
    return {
      run: (code) => root.runInAsyncScope(code),
      nextTurn: () => setImmediate(),
      get isRunning() {
        return origins.get(executionAsyncResource()) === origin;
      },
      get isBusy() {
        // A timer that would not keep Node alive is not one that anybody waits for.
        return [...pending.values()].some((entry) => entry.origin === origin && entry.resource.hasRef?.() !== false);
      },
    };
  };
  const resting: Tracer['resting'] = async (work) => {
    if (pending.size === 0) hook.disable();
    try {
      return await work();
    } finally {
      hook.enable();
    }
  };
  return { trace, resting, close: () => void hook.disable() };
}
