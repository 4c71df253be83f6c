import type { Machine } from '../measure/machine.js';
import type { Platform } from '../measure/platform.js';
import type { Connection } from './connection.js';

export const START_TIMEOUT_SECS = 120;

/** A worker that has opened an adapter. */
export interface StartedWorker {
  /** Closing it ends the worker. */
  readonly connection: Connection;
  readonly machine: Machine;
  /** Starts another in the same way. It gives nothing if no adapter opens. */
  restart(signal?: AbortSignal): Promise<StartedWorker | undefined>;
}

/** A program that rows are measured in. All that differs from one to another is behind this. */
export interface Runtime extends Platform {
  /** `adapter` is as `--adapter` takes it. Without a match, the error says why and what to do. */
  start(adapter?: string, signal?: AbortSignal): Promise<StartedWorker>;
  /** Every adapter. The one that a run would take comes first. */
  adapters(): Promise<Machine[]>;
}
