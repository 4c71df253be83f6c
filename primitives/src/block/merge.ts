import { type Part, part, verbatim } from '../codegen/part.js';
import path from './merge-path.wgsl';
import source from './tile-merge.wgsl';

/** `NAME_path(begin, middle, end, position)`. `needs` declares `NAME_precedes(a, b)`, which compares by index. */
export const mergePath = (name: string, ...needs: readonly Part[]): Part => part(path, { column: name, needs });

export interface SlotTile {
  readonly threads: number;
  /** For each thread. An odd number keeps threads off each other's banks of workgroup memory. */
  readonly items: number;
  /** The 32-bit words of a slot, which holds a key and whatever moves with it. */
  readonly words: number;
}

/** The workgroup memory of `slotTile`. */
export const slotTileBytes = ({ threads, items, words }: SlotTile): number =>
  4 * (words * (threads + 1) * items + threads) + 48;

/**
 * `slots`, `sort_slots` and `merge_slots`. A `Slot` is made as `Slot(word, …)` and read as `slot[0]`. `needs`
 * declares `threadGroups` and `slot_precedes(real, a, b)`, which gives false unless `real`.
 */
export function slotTile({ threads, items, words }: SlotTile, ...needs: readonly Part[]): Part {
  const chosen = Array.from({ length: words }, (_, word) => `select(a[${word}], b[${word}], takes_b)`);
  const slot = verbatim(`alias Slot = ${words === 2 || words === 4 ? `vec${words}u` : `array<u32, ${words}>`};
fn either(a: Slot, b: Slot, takes_b: bool) -> Slot { return Slot(${chosen}); }`);
  const constants = { ITEMS: items, PARITIES: 2, PAIRS: items >> 1, LEVELS: Math.ceil(Math.log2(threads)) };
  return part(source, { constants, needs: [slot, mergePath('slots'), ...needs] });
}
