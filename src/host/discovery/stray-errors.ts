import { AsyncResource, createHook, executionAsyncResource } from 'node:async_hooks';

type Owner = (error: unknown) => void;

const owners = new WeakMap<object, Owner>();
const currentOwner = (): Owner | undefined => owners.get(executionAsyncResource());
/** The owned timers that may still fire. */
const timers = new Set<number>();
let suspected: Owner | undefined;
let isNeeded = false;
let hasTakenOver = false;

// AsyncLocalStorage would do, if it could be switched off without forgetting the owners.
const inheritance = createHook({
  init(id, type, _, resource) {
    const owner = currentOwner();
    if (!owner) return;
    owners.set(resource, owner);
    if (type === 'Timeout') timers.add(id);
  },
  destroy(id) {
    // Disabled from within itself, a hook leaves Node with a wrong idea of what is running.
    if (timers.delete(id)) queueMicrotask(restIfIdle);
  },
});

function restIfIdle(): void {
  if (!isNeeded && timers.size === 0) inheritance.disable();
}

/** Runs work so that whatever it starts, now or from its timers, hands its uncaught errors to the owner and cannot exit. */
export function withOwner<T>(owner: Owner, work: () => T): T {
  if (!hasTakenOver) takeOver();
  hasTakenOver = isNeeded = true;
  inheritance.enable();
  const root = new AsyncResource('primbench');
  owners.set(root, owner);
  return root.runInAsyncScope(work);
}

/** Names who takes the errors that have no owner. Node forgets where a throwing microtask came from. */
export function suspect(owner: Owner | undefined): void {
  suspected = owner;
}

/** Following owners slows every promise, timed ones too. So it stops once the owned timers have ended. */
export function stopFollowingOwners(): void {
  isNeeded = false;
  restIfIdle();
}

function takeOver(): void {
  const exit = process.exit.bind(process);
  process.exit = (...code) => {
    if (currentOwner()) throw new Error(`It called process.exit(${code[0] ?? ''}) as it loaded.`);
    return exit(...code);
  };

  // The listeners that are there, such as a worker's, would blame a row of another plugin.
  const events: NodeJS.EventEmitter = process;
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    const others = events.listeners(event);
    // Without a listener, Node turns a rejection into an uncaught exception.
    if (event === 'unhandledRejection' && others.length === 0) continue;
    const listener = (error: unknown, ...rest: unknown[]): void => {
      const owner = currentOwner() ?? suspected;
      if (owner) return owner(error);
      for (const other of others) other.call(process, error, ...rest);
      if (others.length > 0 || events.listenerCount(event) > 1) return;
      // It is primbench's own, and ends the process as it would have.
      events.off(event, listener);
      process.nextTick(() => {
        throw error;
      });
    };
    events.removeAllListeners(event).on(event, listener);
  }
}
