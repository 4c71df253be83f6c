import { closest, distance } from 'fastest-levenshtein';

/** The known word that a mistyped one stands for, if any is near enough. */
export function likelyMeant(typed: string, known: readonly string[]): string | undefined {
  const nearest = closest(typed, known) as string | undefined;
  return nearest !== undefined && distance(typed, nearest) <= Math.max(2, typed.length / 4) ? nearest : undefined;
}
