import { show } from '../base/show.js';

/** What the API's free functions have seen. They know no row, so the row whose turn it is reads this. */
export const witness = {
  comparisons: 0,
  valuesCompared: 0,
  /** Each goes on from "The plugin NAME". */
  doubts: new Set<string>(),
};

/** Plain JavaScript has no type checker to say that an option does nothing. */
export function noteUnknownOptions(of: string, options: unknown, known: readonly string[]): void {
  if (options === undefined || options === null) return;
  const given = typeof options === 'object' ? Object.keys(options) : undefined;
  const unknown = given?.filter((name) => !known.includes(name)).map((name) => `the option "${name}"`);
  for (const what of unknown ?? [`${show(options)} in place of its options`]) {
    witness.doubts.add(`gives ${of} ${what}, which is ignored. It takes { ${known.join(', ')} }.`);
  }
}
