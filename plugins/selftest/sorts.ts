import { type Call, type Draft, ends } from './draft.js';
import { ordering } from './operators.js';
import { input, offsetsInto, outputFor } from './ranges.js';
import { anyType, SCALARS } from './types.js';

const sorting =
  (hasValues: boolean, kind?: 'segmented' | 'merge') =>
  (draft: Draft): Call => {
    const { dice } = draft;
    const merges = kind ? kind === 'merge' : dice.oneIn(3);
    const [type, valueType] = [merges ? anyType(dice) : dice.pick(SCALARS), anyType(dice)];
    const keys = input(draft, type, hasValues ? draft.size(type, valueType) : draft.size(type), { wide: true });
    const values = hasValues ? [input(draft, valueType, keys.length)] : [];
    const offsets = kind === 'segmented' ? offsetsInto(draft, keys.length) : undefined;
    const columns = [keys, ...values].map((from) => ({ from, to: outputFor(draft, from) }));
    const descending = dice.oneIn(3);
    const hasLess = kind === 'merge' ? !dice.oneIn(2) : merges;
    const less = hasLess ? ordering(dice, type) : undefined;
    const isUnsigned = type.layout.kind === 'integer' && !type.layout.signed;
    const from = dice.below(8 * type.size);
    const width = !merges && !offsets && isUnsigned && dice.oneIn(2) ? 1 + dice.below(8 * type.size - from) : undefined;
    return {
      args: [...ends(keys), ...values, ...(offsets ? ends(offsets) : []), ...columns.map(({ to }) => to)],
      options: {
        ...(descending && { descending }),
        ...(less && { less }),
        ...(width && { bits: [from, from + width] }),
      },
      expect(host) {
        const all = host.read(keys, draft.count) as (number | bigint)[];
        const ranks = width && all.map((key) => BigInt.asUintN(width, BigInt(key) >> BigInt(from)));
        const before = (a: number, b: number): number => {
          if (ranks) return Number((ranks[a] as bigint) < (ranks[b] as bigint));
          return Number(less ? less.host(all[a], all[b]) : type.less(all[a], all[b]));
        };
        const order = Uint32Array.from(all.keys());
        const cuts = offsets ? host.read(offsets).map(Number) : [0, all.length];
        cuts.slice(1).forEach((end, at) => {
          order.subarray(cuts[at], end).sort((a, b) => (before(b, a) - before(a, b)) * (descending ? -1 : 1) || a - b);
        });
        for (const column of columns) {
          const items = host.read(column.from);
          const sorted = Array.from(order, (at) => items[at]);
          host.write(column.to, column.from.type, sorted);
        }
      },
    };
  };

export const sort = sorting(false);
export const sortPairs = sorting(true);
export const segmentedSort = sorting(false, 'segmented');
export const segmentedSortPairs = sorting(true, 'segmented');
export const mergeSort = sorting(false, 'merge');
export const mergeSortPairs = sorting(true, 'merge');
