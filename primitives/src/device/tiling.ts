// What the algorithms that load packs share on the host: their parameters, and how they cut a range into dispatches and tiles.
import { itemsInTile, type Tiling } from '../block/packs.js';
import { type ElementType, fieldsOf } from '../elements/element-type.js';
import { memoized } from '../elements/memoized.js';
import type { Monoid } from '../iterators/monoids.js';
import { alignedTo, itemsToFill, pacerOf, type Range, splitAtChunks } from '../iterators/ranges.js';
import type { DeviceLeaf, Sequence } from '../iterators/sequence.js';
import { planning } from '../launch/planning.js';
import { type Choice, chooseConfig, type Config } from '../tuning/config.js';
import { groupsFor, type Traits, workgroupExcess, workgroupFlaw } from '../tuning/traits.js';

/** The items to combine, and how. */
export interface Fold {
  readonly input: Sequence;
  readonly count: number;
  readonly monoid: Monoid;
  /** A value of the monoid's type that comes before the items. */
  readonly initial: unknown;
  readonly limit: Sequence | undefined;
}

export type TilingConfig = {
  /** Threads in a workgroup, packs for each, and the items of a pack. */
  bs: number;
  ppt: number;
  ipp: number;
  /** 0 takes the portable path on any device. */
  subgroups: number;
};

/** The vectors that a kernel touches, and the one among them whose accesses its packs are aligned to. */
export interface Vectors {
  readonly leaves: readonly DeviceLeaf[];
  readonly pacer: DeviceLeaf | undefined;
  /** The items of the least pack that makes whole accesses. */
  readonly unit: number;
}

export function vectorsFor(leaves: readonly DeviceLeaf[], candidates: readonly DeviceLeaf[]): Vectors {
  const pacer = pacerOf(candidates.length > 0 ? candidates : leaves);
  return { leaves, pacer, unit: pacer ? itemsToFill(pacer.type, leaves) : 4 };
}

/** The sizes of the scalars and WGSL's vectors that a value is made of. */
function sizesIn(type: ElementType): number[] {
  const fields = type.layout.kind === 'vector' ? undefined : fieldsOf(type);
  return fields?.flatMap((field) => sizesIn(field.type)) ?? [type.size];
}

/** An upper bound: WGSL pads each of those to at most the widest. */
export const bytesInWorkgroup = /* @__PURE__ */ memoized((type: ElementType): number => {
  const sizes = sizesIn(type);
  return sizes.length * Math.max(4, ...sizes);
});

/** The greatest power of two up to `value`, and at least 1. */
export const floorPower = (value: number): number => 2 ** Math.max(0, Math.floor(Math.log2(value)));

/** A pack's items have a bit each in a word. */
export const MOST_IN_PACK = 32;

export function tilingConfig<Full extends TilingConfig>(
  algorithm: string,
  traits: Traits,
  carrier: ElementType,
  { usual, tuned, moreBytes }: Pick<Choice<Full>, 'usual' | 'tuned'> & { moreBytes?(config: Full): number },
  given: Config | undefined,
): Full {
  const flaw = (config: Full): string | undefined => {
    if (config.ipp > MOST_IN_PACK) return `ipp is at most ${MOST_IN_PACK}`;
    for (const label in config)
      if (config[label] === 0 && !['subgroups', 'hold', 'stage', 'one'].includes(label))
        return `${label} is at least 1`;
    return workgroupFlaw(config);
  };
  const excess = (config: Full): string | undefined => {
    const { kind, threads, lanes } = groupsFor(traits, config);
    const values = 3 + (2 * threads) / lanes + (kind === 'portable' ? threads : 0);
    return workgroupExcess(traits, config, values * bytesInWorkgroup(carrier) + 128 + (moreBytes?.(config) ?? 0));
  };
  const fitted = usual.bs > traits.usualThreads ? { ...usual, bs: traits.usualThreads } : usual;
  return chooseConfig({ algorithm, usual: fitted, tuned, yields: 'bs', flaw, excess }, given);
}

/** An entry of 512 threads or more has just room for all its tiles at once, so half of the input wants half of the tile. */
export function halveTile(entry: Config): Config {
  const { bs = 0, ipp = 0 } = entry;
  return bs > 512 ? { ...entry, bs: bs / 2 } : bs === 512 ? { ...entry, ipp: ipp / 2 } : entry;
}

export function tilingOf(traits: Traits, config: TilingConfig): Tiling {
  return { groups: groupsFor(traits, config), rounds: config.ppt, items: config.ipp };
}

/** What one dispatch covers. */
export interface Stretch extends Range {
  readonly lead: number;
  readonly tiles: number;
}

/** Kernels count items in 32 bits, with room to round up. */
const MOST_ITEMS = 0x8000_0000;

export function stretchesOf({ leaves, pacer }: Vectors, count: number, tiling: Tiling, mostTiles: number): Stretch[] {
  const tile = itemsInTile(tiling);
  return splitAtChunks(leaves, count, Math.min(MOST_ITEMS, tile * (mostTiles - 1))).map((range) => {
    const lead = pacer && planning.leadsMost ? tiling.items - 1 : alignedTo(pacer, tiling.items, range).lead;
    return { start: range.start, count: range.count, lead, tiles: Math.ceil((lead + range.count) / tile) };
  });
}
