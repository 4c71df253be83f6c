// The runner's own package for this is quicker, but would cost each page 400 bytes more.
import distance from 'leven';

/** The known word that a mistyped one stands for: a near spelling, or else `json-out` for `out` and the reverse. */
export function likelyMeant(typed: string, known: readonly string[]): string | undefined {
  const [nearest] = known.toSorted((a, b) => distance(typed, a) - distance(typed, b));
  if (nearest !== undefined && distance(typed, nearest) <= Math.max(1, typed.length / 3)) return nearest;
  const isStartOf = (word: string): boolean => typed.length > 2 && word.startsWith(typed);
  return known.find((word) => word.split('-').includes(typed) || typed.includes(word)) ?? known.find(isStartOf);
}
