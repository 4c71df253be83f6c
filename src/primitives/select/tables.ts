export type Tuned = readonly [bs: number, ipt: number, wif: number, lb: number, hold: number];

/** Measured winners, by the adapter's vendor and architecture and then by `shapeOf` a job. */
export const tables: Readonly<Record<string, Readonly<Record<string, Tuned>>>> = {};
