import type { Display } from '../../protocol/display.js';
import type { Machine } from '../../protocol/machine.js';
import type { PluginSource } from '../discovery/index.js';
import type { Connection } from './connection.js';

export const START_TIMEOUT_SECS = 120;

/** A worker that has opened an adapter. */
export interface StartedWorker {
  /** Closing it ends the worker. */
  readonly connection: Connection;
  readonly machine: Machine;
  /** How long its start waited for a person. */
  readonly waitedSecs?: number;
  /** Starts another in the same way. It gives nothing if no adapter opens. */
  restart(signal?: AbortSignal): Promise<StartedWorker | undefined>;
}

/** A program that rows are measured in. All that differs from one to another is behind this. */
export interface Runtime {
  /** Gets a plugin ready for the workers, or throws why it cannot run there. */
  readonly admit?: (source: PluginSource, name: string) => Promise<void>;
  /** `adapter` is as `--adapter` takes it. Without a match, the error says why and what to do. */
  start(adapter?: string, signal?: AbortSignal): Promise<StartedWorker>;
  /** Every adapter. The one that a run would take comes first. */
  adapters(): Promise<Machine[]>;
  /** Only where somebody looks at the runtime's own screen. */
  readonly show?: (display: Display) => void;
  /** Comes after the last worker has ended, with the error that ended the command. */
  close?(error?: Error): Promise<void>;
}
