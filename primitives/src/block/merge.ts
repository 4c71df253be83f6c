import { type Part, part, verbatim } from '../codegen/part.js';
import fourRunsSource from './four-runs.wgsl';
import fourSharesSource from './four-shares.wgsl';
import path from './merge-path.wgsl';
import source from './tile-merge.wgsl';

/** `NAME_path(begin, middle, end, position)`. `needs` declares `NAME_precedes(b, a)`, which compares by index. */
export const mergePath = (name: string, ...needs: readonly Part[]): Part => part(path, { column: name, needs });

/** `split_four`, which needs `run_key(index, real)` and `precedes_if`, and `merge_four`, which needs `slotTile`. */
export const fourRuns = (): Part => part(fourRunsSource);

/** `merge_tiles`, for a kernel whose workgroups search for their own shares of four runs. */
export const fourShares = (): Part => part(fourSharesSource, { needs: [fourRuns()] });

export interface SlotTile {
  readonly threads: number;
  /** For each thread. An odd number keeps threads off each other's banks of workgroup memory. */
  readonly items: number;
  /** The 32-bit words of a slot, which holds a key and whatever moves with it. */
  readonly words: number;
  /** Whether the runs may be unsorted or the order inconsistent. The kernel must then look at `paths_differ`. */
  readonly checks?: boolean;
  /** Whether `slot_precedes` must be kept from slots outside the runs. If not, it may be told that they are real. */
  readonly guards?: boolean;
  /** With `false`, each range starts at a thread's first slot, and its last thread may write beyond its end. */
  readonly packed?: boolean;
}

/** The workgroup memory of `slotTile`. */
export const slotTileBytes = ({ threads, items, words, checks }: SlotTile): number =>
  4 * (words * (threads + 1) * items + (checks ? threads : 0)) + 48;

/**
 * `slots`, `sort_slots` and `merge_slots`. A `Slot` is made as `Slot(word, …)` and read as `slot[0]`. `needs`
 * declares `threadGroups` and `slot_precedes(real, a, b)`, which gives false unless `real`.
 */
export function slotTile(
  { threads, items, words, checks = false, guards = false, packed = true }: SlotTile,
  ...needs: readonly Part[]
): Part {
  const chosen = Array.from({ length: words }, (_, word) => `select(a[${word}], b[${word}], takes_b)`);
  const slot = verbatim(`alias Slot = ${words === 2 || words === 4 ? `vec${words}u` : `array<u32, ${words}>`};
fn either(a: Slot, b: Slot, takes_b: bool) -> Slot { return Slot(${chosen}); }`);
  const constants = {
    ITEMS: items,
    CHECKS: checks,
    GUARDS: guards,
    PACKED: packed,
    PARITIES: 2,
    PAIRS: items >> 1,
    LEVELS: Math.ceil(Math.log2(threads)),
  };
  return part(source, { constants, needs: [slot, mergePath('slots'), ...needs] });
}
