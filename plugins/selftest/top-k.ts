import type { ElementType } from 'primbench';
import { type Call, type Draft, ends, literal } from './draft.js';
import { indexType, input, output } from './ranges.js';
import { SCALARS } from './types.js';

const NO_INDEX = 2 ** 32 - 1;

function worstOf({ layout, size }: ElementType, smallest: boolean): number | bigint {
  if (layout.kind !== 'integer') return smallest ? Infinity : -Infinity;
  const least = layout.signed ? -(1n << BigInt(8 * size - 1)) : 0n;
  return smallest ? least + (1n << BigInt(8 * size)) - 1n : least;
}

export function topK(draft: Draft): Call {
  const { dice } = draft;
  const type = dice.pick(SCALARS);
  const keys = input(draft, type, draft.size(type), { wide: true });
  const upTo = (most: number): number => dice.magnitude(0, Math.max(1, Math.ceil(Math.log2(most))));
  const rowLength = dice.oneIn(2) ? upTo(keys.length) : undefined;
  const rows = rowLength ? Math.ceil(keys.length / rowLength) : 1;
  const [k, smallest] = [upTo(rowLength ?? keys.length), dice.oneIn(2)];
  const isInPlace = keys.isPlain && rows * k <= keys.length && dice.oneIn(5);
  const [best, indices] = [isInPlace ? keys : output(draft, type, rows * k), output(draft, indexType(dice), rows * k)];
  return {
    args: [...ends(keys), literal(k), best, indices],
    options: { ...(rowLength && { rowLength }), ...(smallest && { smallest }) },
    expect(host) {
      const all = host.read(keys, draft.count) as number[];
      const found = Array.from({ length: rows }, (_, row) => {
        const own = rowLength ? all.slice(row * rowLength, (row + 1) * rowLength) : all;
        const order = [...own.entries()].sort(([, a], [, b]) => (Number(a < b) - Number(a > b)) * (smallest ? -1 : 1));
        return Array.from({ length: k }, (_, rank) => order[rank] ?? [NO_INDEX, worstOf(type, smallest)]);
      }).flat();
      host.write(
        best,
        type,
        found.map(([, key]) => key),
      );
      host.write(
        indices,
        indices.type,
        found.map(([index]) => index),
      );
    },
  };
}
