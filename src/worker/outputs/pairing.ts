import { groupBy } from '../../base/group-by.js';
import { mapBoth } from '../../protocol/round.js';
import type { Snapshot } from './snapshot.js';
import { isTexture, type Use } from './uses.js';

/** The resources of another snapshot that may be an output's counterpart, the likeliest first. */
export type Candidates = Map<Use, readonly Use[]>;

const kindOf = ({ resource }: Use): string => (isTexture(resource) ? 'texture' : 'buffer');

export function shapeOf({ resource }: Use): string {
  if (!isTexture(resource)) return `${resource.size} bytes`;
  const { width, height, depthOrArrayLayers: depth } = resource;
  return `${[width, height, ...(depth > 1 ? [depth] : [])].join('x')} texels`;
}

/** From the most telling to the least. An empty key pairs nothing. */
const KEYS: readonly ((use: Use) => string)[] = [
  (use) => use.resource.label && `${kindOf(use)} ${use.resource.label}`,
  shapeOf,
  kindOf,
];

function within(own: Snapshot, other: Snapshot, output: Use): Use[] {
  const at = own.outputs.indexOf(output);
  const extra = other.outputs.length - own.outputs.length;
  if (extra === 0) return other.outputs.slice(at, at + 1);
  if (own.all.length === other.all.length) return [other.all[own.all.indexOf(output)] as Use];
  // One side has scratch that the other lacks, and nothing tells where in the order.
  const isAlike = ({ variable }: Use): number => Number(variable === output.variable);
  return other.outputs
    .slice(Math.max(0, at + Math.min(0, extra)), at + Math.max(0, extra) + 1)
    .sort((a, b) => isAlike(b) - isAlike(a));
}

/** Pairs by label, and then by order among those of one size, and then by order alone. */
export function candidatesFor(own: Snapshot, other: Snapshot): Candidates {
  const candidates: Candidates = new Map();
  const taken = new Set<Use>();
  for (const keyOf of KEYS) {
    const open = own.outputs.filter((use) => !taken.has(use) && keyOf(use));
    for (const [key, outputs] of groupBy(open, keyOf)) {
      const isInGroup = (use: Use): boolean => !taken.has(use) && keyOf(use) === key;
      const [ours, theirs] = mapBoth([own, other], (side) => ({
        ...side,
        all: side.all.filter(isInGroup),
        outputs: side.outputs.filter(isInGroup),
      }));
      for (const output of outputs) {
        const found = within(ours, theirs, output);
        if (found.length > 0) candidates.set(output, found);
        if (found.length > 0) for (const use of [output, ...found]) taken.add(use);
      }
    }
  }
  return new Map(own.outputs.map((output) => [output, candidates.get(output) ?? []]));
}
