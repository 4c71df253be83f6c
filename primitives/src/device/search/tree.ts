import { type ElementType, withoutAssignment } from '../../elements/element-type.js';
import { i32, u32 } from '../../elements/integers.js';
import type { DeviceLeaf } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { chunkLengthFor } from '../../vectors/chunks.js';
import { floorLog, type SearchConfig } from './config.js';

export interface Tree {
  /** The parameters that tree.wgsl describes. */
  readonly depths: readonly (readonly [name: string, depth: number])[];
  /** Absent if workgroup memory holds as many samples as are worth taking. */
  readonly index: DeviceLeaf | undefined;
}

/** Memory delivers this much at once anyway. */
const LEAST_BLOCK_BYTES = 64;
/** For each sample. The index then only finds the ends of tiles. */
const SORTED_NEEDLES = 32;

/** Small scalars get a word each. Their values in WGSL stay the same. */
const sampleType = (type: ElementType): ElementType =>
  type.size < 4 && !('fields' in type.layout) ? (type.wgsl.type === 'i32' ? i32 : u32) : withoutAssignment(type);

export function treeOver(
  call: Call,
  itemType: ElementType,
  count: number,
  needles: number,
  config: SearchConfig,
): Tree {
  const { top, node, leaf, nps } = config;
  const type = sampleType(itemType);
  const bits = Math.max(Math.ceil(Math.log2(count)), top + leaf);
  const mostSamples = Math.min(nps ? needles / nps : 1, chunkLengthFor(call.device, type) / 2);
  const deep = Math.min(floorLog(mostSamples), bits - Math.max(leaf, floorLog(LEAST_BLOCK_BYTES / itemType.size)));
  const levelUpTo = (depth: number): number => deep - node * Math.max(0, Math.ceil((deep - depth) / node));
  const root = levelUpTo(node);
  return {
    depths: [
      ['bits', bits],
      ['root', root],
      ['top', Math.max(0, levelUpTo(top))],
      ['shallow', Math.max(root, levelUpTo(Math.log2(needles / SORTED_NEEDLES)))],
      ['deep', deep],
    ],
    index: deep > Math.max(top, node) ? call.scratch.vector('index', type, 2 << deep) : undefined,
  };
}
