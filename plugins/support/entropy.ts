/** A bit's entropy in percent, by the number of random bits that it is the AND of. Without any, all items are equal. */
const ENTROPIES = [0, 100, 81, 54, 34, 20];

export function drawsFor(entropy: number): number {
  if (ENTROPIES.includes(entropy)) return ENTROPIES.indexOf(entropy);
  throw new RangeError(`entropy is one of ${ENTROPIES.join(', ')}, not ${entropy}.`);
}
