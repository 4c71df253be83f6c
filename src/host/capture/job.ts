import type { RecorderSettings } from '../../protocol/recorder.js';
import type { Watcher } from './watcher.js';

export interface CaptureOptions {
  readonly skip: number;
  readonly frames: number;
  /** Without it, `Math.random` and the clock are left alone. */
  readonly seed?: number;
  readonly viewport: readonly [width: number, height: number];
  readonly idleSecs: number;
  readonly timeoutSecs: number;
  /** Shows the window, and keeps the frames that come once this resolves. */
  readonly headed?: () => Promise<void>;
  readonly adapter?: string;
  readonly runtimePath?: string;
  readonly scriptArgs?: readonly string[];
  readonly dataDir: string;
}

export const DEFAULTS = { skip: 30, frames: 1, viewport: [1280, 720], idleSecs: 3, timeoutSecs: 120 } as const;

/** What running a page or a script takes. */
export interface Job {
  readonly options: CaptureOptions;
  readonly settings: Omit<RecorderSettings, 'adapter'>;
  /** Where its data goes. */
  readonly folder: string;
  readonly signal: AbortSignal;
  /** Starts the clock of its time limit. */
  watch(): Watcher;
  /** Takes what a script prints. */
  note(line: string): void;
}
