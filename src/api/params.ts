/** One point of a tuning space, by label: `{ bs: 256, ipt: 8 }`. */
export type Params = Readonly<Record<string, number>>;
