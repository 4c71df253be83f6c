/** What the API's free functions have seen. They know no row, so the row whose turn it is reads this. */
export const witness = {
  comparisons: 0,
  valuesCompared: 0,
  /** Each goes on from "The plugin NAME", unless it starts with a capital. */
  doubts: new Set<string>(),
};

export const warningOf = (plugin: string | undefined, doubt: string): string =>
  /^[A-Z]/.test(doubt) ? doubt : `The plugin ${plugin} ${doubt}`;
