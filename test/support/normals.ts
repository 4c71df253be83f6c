/** Seeded normal deviates, from a Lehmer generator by the Box-Muller transform. */
export function normals(seed: number) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}
