import { type Call, type Draft, ends, type Range } from './draft.js';
import { orderOf } from './orders.js';
import { input, output } from './ranges.js';
import { anyType } from './types.js';

const merging =
  (hasValues: boolean) =>
  (draft: Draft): Call => {
    const { dice } = draft;
    const [type, valueType] = [anyType(dice), anyType(dice)];
    const inA = hasValues ? draft.size(type, valueType) : draft.size(type);
    const inB = dice.below(1 + (dice.oneIn(4) ? 70 : inA));
    const { options, compare, sorted } = orderOf(draft, type);
    const keys = [sorted(inA), sorted(inB)] as const;
    const values = hasValues ? ([input(draft, valueType, inA), input(draft, valueType, inB)] as const) : undefined;
    const columns = (values ? [keys, values] : [keys]).map((from) => ({
      from,
      to: output(draft, from[0].type, inA + inB),
    }));
    const rangeOf = (side: 0 | 1): Call['args'] => [...ends(keys[side]), ...(values ? [values[side]] : [])];
    return {
      args: [...rangeOf(0), ...rangeOf(1), ...columns.map(({ to }) => to)],
      options,
      expect(host) {
        const both = ([a, b]: readonly [Range, Range]): unknown[] => [...host.read(a, draft.count), ...host.read(b)];
        const all = both(keys);
        const order = [...all.keys()].sort((a, b) => compare(all[a], all[b]));
        for (const { from, to } of columns) {
          const items = both(from);
          const merged = order.map((at) => items[at]);
          host.write(to, from[0].type, merged);
        }
      },
    };
  };

export const merge = merging(false);
export const mergePairs = merging(true);
