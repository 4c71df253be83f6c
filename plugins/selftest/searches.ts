import { u32 } from 'primbench/primitives';
import { type Call, type Draft, ends } from './draft.js';
import { orderOf } from './orders.js';
import { indexType, input, output } from './ranges.js';
import { anyType } from './types.js';

const searching =
  (isUpper: boolean) =>
  (draft: Draft): Call => {
    const { dice } = draft;
    const type = anyType(dice);
    const length = draft.size(type);
    const { options, compare, sorted } = orderOf(draft, type);
    const [items, count] = [sorted(length), dice.below(1 + (dice.oneIn(4) ? 70 : length))];
    const needles = dice.oneIn(2) ? sorted(count) : input(draft, type, count, { wide: true });
    const isInPlace = needles.isPlain && type === u32 && dice.oneIn(2);
    const target = isInPlace ? needles : output(draft, indexType(dice), count);
    return {
      args: [...ends(items), ...ends(needles), target],
      options,
      expect(host) {
        const all = host.read(items, draft.count);
        const bounds = host.read(needles).map((needle) => {
          let [low, high] = [0, all.length];
          while (low < high) {
            const middle = (low + high) >> 1;
            if (compare(all[middle], needle) < Number(isUpper)) low = middle + 1;
            else high = middle;
          }
          return low;
        });
        host.write(target, u32, bounds);
      },
    };
  };

export const lowerBound = searching(false);
export const upperBound = searching(true);
