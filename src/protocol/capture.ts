// What the recorder, the reader and the replayer of a capture share. Its layout is in schemas/capture.schema.json.
import type { Capture, Reference } from './generated/capture.js';

export type * from './generated/capture.js';

export const CAPTURE_FILE = 'capture.json';
export const CAPTURE_FORMAT = 'primbench-capture';
export const CAPTURE_VERSION = 1;

export const dataPathOf = (sha256: string): string => `data/${sha256}.bin`;

export const isReference = (value: unknown): value is Reference =>
  typeof value === 'object' && value !== null && '$' in value;

/** The text of a shader module. */
export interface ShaderText {
  /** As messages show it. */
  readonly path: string;
  readonly code: string;
  /** The text that was captured, if `code` is another. */
  readonly captured?: string;
}

/** A capture that has been checked, with its shaders as they stand. It survives JSON. */
export interface CaptureFile {
  /** The `algo` of its rows. */
  readonly name: string;
  /** Of its folder, as messages show it. */
  readonly path: string;
  readonly capture: Capture;
  /** By their files in the capture. */
  readonly shaders: Readonly<Record<string, ShaderText>>;
  /** Set under `ab`, which holds NEW to what BASE writes. */
  readonly isCompared?: boolean;
}

/** The default export of the module that stands for a capture. */
export interface CaptureModule {
  readonly primbenchCapture: CaptureFile;
  /** Where each file of its data is fetched from. */
  readonly data: readonly string[];
}

/** A capture's source is its capture.json. */
export const isCapturePath = (path: string): boolean => path.split(/[\\/]/).at(-1) === CAPTURE_FILE;

export const isCaptureModule = (exported: unknown): exported is CaptureModule => 'primbenchCapture' in Object(exported);
