// What the calls of calls.ts must write, worked out on plain arrays.

export const total = (type, items) => items.reduce((sum, item) => type.add(sum, item), type.from(0));

export function inclusive(type, items) {
  let sum = type.from(0);
  return items.map((item) => (sum = type.add(sum, item)));
}

export const exclusive = (type, items) => [type.from(0), ...inclusive(type, items).slice(0, -1)];

/** The outputs, and then the count. */
export const counted = (...outputs) => [...outputs, [outputs[0].length]];

export const parted = (items, keeps) =>
  counted(
    items.filter((_, at) => keeps(at)),
    items.filter((_, at) => !keeps(at)),
  );

export function firstBest(items, beats) {
  const index = items.reduce((best, item, at) => (beats(item, items[best]) ? at : best), 0);
  return [[items[index]], [index]];
}

export function scattered(items, indices, output) {
  const written = [...output];
  indices.forEach((index, at) => index < output.length && (written[index] = items[at]));
  return written;
}

/** The values of each run of equal keys. */
export function runs(keys, values) {
  const found = [];
  keys.forEach((key, at) => (key === keys[at - 1] ? found.at(-1).push(values[at]) : found.push([values[at]])));
  return found;
}

export const heads = (keys, values) => runs(keys, values).map(([first]) => first);

export function reducedByKey(type, keys, values) {
  const totals = runs(keys, values).map((run) => total(type, run));
  return [keys, values, ...counted(heads(keys, keys), totals)];
}

export const sortedBy = (keys, values) =>
  [...keys.keys()].sort((a, b) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b])).map((at) => values[at]);

/** The keys and the indices of each row's top k. */
export function greatest(type, items, k, rowLength = items.length) {
  const none = [2 ** 32 - 1, type.from(type.layout.kind === 'float' ? -Infinity : 0)];
  const found = [];
  for (let start = 0; start < items.length; start += rowLength) {
    const row = [...items.slice(start, start + rowLength).entries()].sort(
      ([, a], [, b]) => Number(a < b) - Number(a > b),
    );
    for (let rank = 0; rank < k; rank++) found.push(row[rank] ?? none);
  }
  return [found.map(([, key]) => key), found.map(([index]) => index)];
}

export function segments(items, count) {
  const step = Math.floor(items.length / count);
  return Array.from({ length: count }, (_, at) => items.slice(at * step, (at + 1) * step));
}

export const counts = (items, bins) =>
  Array.from({ length: bins }, (_, bin) => items.filter((item) => item >= bin && item < bin + 1).length);

export const differences = (type, items) => items.map((item, at) => (at ? type.convert(item - items[at - 1]) : item));

export function countBelow(sorted, limit) {
  let count = 0;
  for (let step = 2 ** 30; step >= 1; step /= 2) if (sorted[count + step - 1] < limit) count += step;
  return count;
}
