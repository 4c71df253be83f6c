// The names that both the recorder and the reader of a capture need. The layout is in schemas/capture.schema.json.
export type * from './generated/capture.js';

export const CAPTURE_FILE = 'capture.json';
export const CAPTURE_FORMAT = 'primbench-capture';
export const CAPTURE_VERSION = 1;

export const dataPathOf = (sha256: string): string => `data/${sha256}.bin`;
