/** By logarithms, since the product of many values overflows. One value, or equal ones, come back exactly. */
export function geometricMean(values: readonly number[]): number {
  const [first = NaN] = values;
  return first * Math.exp(values.reduce((sum, value) => sum + Math.log(value / first), 0) / values.length);
}
