import { AsyncLocalStorage } from 'node:async_hooks';

type Owner = (error: unknown) => void;

let owners: AsyncLocalStorage<Owner> | undefined;

/** Runs work so that whatever it starts, now or from its timers, hands its uncaught errors to the owner and cannot exit. */
export function withOwner<T>(owner: Owner, work: () => T): T {
  owners ??= takeOver();
  return owners.run(owner, work);
}

function takeOver(): AsyncLocalStorage<Owner> {
  const context = new AsyncLocalStorage<Owner>();
  const exit = process.exit.bind(process);
  process.exit = (...code) => {
    if (context.getStore()) throw new Error(`It called process.exit(${code[0] ?? ''}) as it loaded.`);
    return exit(...code);
  };

  // The listeners that are there, such as a worker's, would blame a row of another plugin.
  const events: NodeJS.EventEmitter = process;
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    const others = events.listeners(event);
    // Without a listener, Node turns a rejection into an uncaught exception.
    if (event === 'unhandledRejection' && others.length === 0) continue;
    const listener = (error: unknown, ...rest: unknown[]): void => {
      const owner = context.getStore();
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
  return context;
}
