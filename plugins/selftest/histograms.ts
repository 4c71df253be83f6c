import type { ElementType } from 'primbench';
import { u32 } from 'primbench/primitives';
import { hash } from './dice.js';
import { type Argument, type Call, type Draft, ends, literal } from './draft.js';
import { indexType, input } from './ranges.js';
import { SCALARS } from './types.js';

/** How a call states its bins, and the edges that this gives. Powers of two keep those of floats exact. */
type Binning = (
  draft: Draft,
  type: ElementType,
  lower: bigint,
  step: bigint,
  bins: number,
) => { args: Argument[]; edges: bigint[] };

const even: Binning = (_, __, lower, step, bins) => {
  const edges = Array.from({ length: bins + 1 }, (_, at) => lower + BigInt(at) * step);
  return { args: [literal(lower), literal(edges[bins])], edges };
};

const uneven: Binning = (draft, type, lower, step, bins) => {
  const seed = draft.dice.word();
  const edges = Array.from(
    { length: bins + 1 },
    (_, at) => lower + BigInt(at) * step + (hash(seed, at) % 2 ? step / 2n : 0n),
  );
  if (draft.dice.oneIn(2)) return { args: [draft.holding(type, bins + 1, () => edges)], edges };
  return { args: [{ text: `[${bins + 1} edges from ${edges[0]} to ${edges[bins]}]`, on: () => edges }], edges };
};

const counting =
  (binning: Binning) =>
  (draft: Draft): Call => {
    const { dice } = draft;
    const type = dice.pick(SCALARS);
    const isFloat = type.layout.kind === 'float';
    const items = input(draft, type, draft.size(type), { wide: true });
    const bits = isFloat ? 11 : 8 * type.size - 1;
    const bins = Math.min(dice.magnitude(0, 16), 2 ** (bits - 1));
    const span = 2n ** BigInt(bits - dice.below(2));
    const step = isFloat ? span >> BigInt(32 - Math.clz32(bins)) || 1n : span / BigInt(bins + 1) || 1n;
    const isSigned = type.layout.kind !== 'integer' || type.layout.signed;
    const { args, edges } = binning(draft, type, isSigned ? -span / 2n : BigInt(dice.below(3)), step, bins);
    const target = draft.random(indexType(dice), bins);
    return {
      args: [...ends(items), ...ends(target), ...args],
      expect(host) {
        const counts = Array<number>(bins).fill(0);
        for (const item of host.read(items, draft.count) as (number | bigint)[]) {
          let [low, high] = [-1, bins + 1];
          while (high - low > 1) {
            const middle = (low + high) >> 1;
            if (item < (edges[middle] as bigint)) high = middle;
            else low = middle;
          }
          if (low >= 0 && low < bins) (counts[low] as number)++;
        }
        host.write(target, u32, counts);
      },
    };
  };

export const histogramEven = counting(even);
export const histogramRange = counting(uneven);
