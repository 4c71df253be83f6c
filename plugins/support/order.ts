// The axis `input_order`: how the random draws of an input follow each other.

/** For draw.wgsl: the items in a row that share a draw, and what each item adds where the draws rise instead. */
export type Order = readonly [cluster: number, step: number];

export const RANDOM: Order = [1, 0];
/** No power of two, so that clusters do not line up with tiles. */
const CLUSTER = 1000;
export const ORDER_NAMES: readonly string[] = ['random', 'clustered', 'sorted'];

/** The values that run unless `-a` asks for others. */
export const INPUT_ORDERS: readonly string[] = ['random'];

/** The usual order is no part of an id. */
export function orderMeta(name: string): { input_order?: string } {
  if (!ORDER_NAMES.includes(name))
    throw new RangeError(`input_order is one of ${ORDER_NAMES.join(', ')}, not ${name}.`);
  return name === 'random' ? {} : { input_order: name };
}

export function orderOf(name: string, items: number): Order {
  if (name === 'sorted') return [1, Math.floor(0xffffffff / items)];
  return name === 'clustered' ? [CLUSTER, 0] : RANDOM;
}

/** For shuffle.wgsl: a permutation in which so many blocks of one length change places. */
export type Shuffle = readonly [blocks: number, length: number, salt: number];

export const UNSHUFFLED: Shuffle = [0, 1, 0];

export function shuffleOf(name: string, items: number, salt: number): Shuffle {
  const length = name === 'clustered' ? CLUSTER : 1;
  return name === 'sorted' ? UNSHUFFLED : [Math.floor(items / length), length, salt];
}
