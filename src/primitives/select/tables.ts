export type Tuned = readonly [bs: number, ipt: number, wif: number, lb: number, hold: number, tpi?: number];

interface Table {
  /** Matches `adapterInfo.device`. */
  readonly devices: RegExp;
  /** The measured winners, by `shapeOf` a job. */
  readonly shapes: Readonly<Record<string, Tuned>>;
}

export const tables: readonly Table[] = [];
