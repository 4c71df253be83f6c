import * as signatures from '../../src/iterators/signatures.js';

/** The arguments and the options of every algorithm, by its name. */
export const SIGNATURES = Object.fromEntries(
  Object.entries(signatures.OWN_OPTIONS).map(([name, options]) => [name, { ...signatures[name], options }]),
);
