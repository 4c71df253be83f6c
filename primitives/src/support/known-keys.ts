import { likelyMeant } from './suggest.js';

/**
 * Throws for a key of `given` that is not `known`, since one that is ignored gives a wrong result in silence.
 * `owner` names the object in the message, as in "the options of sort".
 */
export function requireKnownKeys(given: object, known: readonly string[], owner: string): void {
  for (const key of Object.keys(given)) {
    if (known.includes(key)) continue;
    const meant = likelyMeant(key, known);
    const advice = meant === undefined ? '' : ` Did you mean '${meant}'?`;
    throw new TypeError(`'${key}' is not a key of ${owner}.${advice} The keys are: ${known.join(', ') || 'none'}.`);
  }
}
