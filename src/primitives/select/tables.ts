import type { Config } from '../config.js';

interface Table {
  /** Matches `adapterInfo.device`. */
  readonly devices: RegExp;
  /** The measured winners, by `shapeOf` a job. */
  readonly shapes: Readonly<Record<string, Config>>;
}

export const tables: readonly Table[] = [];
