// The messages between `capture` and the recorders in a program: one in a script, and one in each page, frame and worker.
import type { Capture } from './capture.js';

export interface RecorderSettings {
  /** Without it, frames pass until the order `start`. */
  readonly skip?: number;
  readonly frames: number;
  /** Without it, `Math.random` and the clock are left alone. */
  readonly seed?: number;
  /** Whether somebody looks at the canvas. */
  readonly isShown: boolean;
  /** The name of the adapter to give the program. */
  readonly adapter: string;
}

/** `start` keeps the coming frames, and `end` says that no more will come. `hold` puts frames off until `go`. */
export type Order = 'start' | 'end' | 'hold' | 'go';

/** A recorder sends its status this often, unless the program keeps the thread busy. */
export const BEAT_MS = 100;

/** A program with fewer frames has no loop: it draws once, and perhaps again when it learns its size. */
export const LOOP_FRAMES = 4;

export interface Status {
  readonly hasDevice: boolean;
  /** Those that submitted work. */
  readonly frames: number;
  readonly submits: number;
  /** The pipelines that were compiled in the background. */
  readonly compiled: number;
  /** Whether the GPU or the compiler is at work. */
  readonly isBusy: boolean;
  /** Whether a canvas is set up and has not been drawn to. */
  readonly hasBlankCanvas: boolean;
}

export type Recorded = Omit<Capture, 'format' | 'schema_version' | 'name' | 'source' | 'runtime' | 'seed'>;

/**
 * The device was `lost`, a kept call was `invalid`, the frames `stopped` too soon, there was `no-work`,
 * or a resource was `unreadable`.
 */
export type Fault = 'lost' | 'invalid' | 'stopped' | 'no-work' | 'unreadable';

export type Report =
  | { readonly type: 'status'; readonly status: Status }
  /** It has its frames, and reads their data. */
  | { readonly type: 'saving' }
  | { readonly type: 'done'; readonly recorded: Recorded }
  | { readonly type: 'failed'; readonly fault: Fault; readonly frames: number; readonly detail: string };

/** A recorder's way to the command. */
export interface RecorderLink {
  report(report: Report): void;
  /** Resolves once the file is on disk. */
  save(sha256: string, bytes: Uint8Array<ArrayBuffer>): Promise<void>;
}

/** The globals through which the DevTools protocol reaches a recorder in a browser. */
export const PAGE_OUTLET = '__primbenchOutlet';
export const PAGE_INLET = '__primbenchInlet';
