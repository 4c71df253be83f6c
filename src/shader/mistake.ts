import { closest, distance } from 'fastest-levenshtein';
import { messageOf, UsageError } from '../base/errors.js';

/** A mistake in a shader or its lines. The message starts with its place. */
export class Mistake extends UsageError {
  constructor(place: string, problem: string) {
    super(`${place}: ${problem}`);
    // A row's reason would otherwise end with a place in the runner.
    this.stack = this.message;
  }
}

/** Gives a place to whatever goes wrong without one. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Mistake ? error : new Mistake(place, messageOf(error));
  }
}

/** A sentence that offers the nearest of the known names, or else all. */
export function choices(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'The shader has none.';
  const near = known.find((each) => each.endsWith(`.${name}`)) ?? closest(name, [...known]);
  const isNear = near.endsWith(`.${name}`) || distance(name.toLowerCase(), near.toLowerCase()) <= near.length / 3;
  return isNear ? `Did you mean ${near}?` : `Choose from ${known.join(', ')}.`;
}
