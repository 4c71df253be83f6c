import type { State } from '../api/state.js';
import type { CapturedObject, CaptureFile, ShaderText, Step } from './capture.js';

/** One call as plain data, in the form that a capture has on disk. */
export interface Recording {
  readonly objects: readonly CapturedObject[];
  readonly steps: readonly Step[];
  /** By the `file` of each shader module. */
  readonly shaders: Readonly<Record<string, ShaderText>>;
  /** The bytes that a range's first number stands for. */
  read(file: number): Promise<Uint8Array>;
}

/** Where a resource's items are, among its bytes. */
export interface Span {
  readonly offset: number;
  readonly stride: number;
  readonly count: number;
}

/** What a shader's source tells of one of its buffers or textures. */
export interface Stored {
  /** Its index among the objects, and that of its bytes among the files. */
  readonly index: number;
  readonly label: string;
  /** What it holds before each call. A texture's texels follow each other with no gaps. */
  readonly contents: Uint8Array;
  readonly isRead: boolean;
  readonly isWritten: boolean;
  /** If any resource has this, `ab` and `tune` compare only those that do. */
  readonly isOutput: boolean;
  /** The items that the commands are expected to write. */
  readonly toWrite?: Span;
}

export interface ShaderRecording extends Recording {
  readonly kind: 'shader';
  readonly stored: readonly Stored[];
  readonly items: number;
  /** Its lengths and threads, for people. */
  readonly workload: string;
  /** The failure of a call that changes nothing, and the advice for one that leaves most of an output unwritten. */
  readonly ifIdle: string;
  readonly ifSparse: string;
}

export interface CaptureRecording extends Recording {
  readonly kind: 'capture';
  /** Its objects lack the constants that `tune` is trying. */
  readonly file: CaptureFile;
  /** The paths of the shaders that are edited, or have such constants. */
  readonly changed: readonly string[];
  /** The label of the one kernel to time. */
  readonly kernel?: string;
  /** What its `%OUTPUT%` lines name. */
  readonly outputs: readonly { readonly name: string; readonly place: string }[];
}

export type Replayer = (recording: ShaderRecording | CaptureRecording) => Promise<void>;

/** How a benchmark that is data reaches the worker's replayer, which then does all that a `run` does. */
export const replayers = new WeakMap<State, Replayer>();
