/** A module's default export. A bundle of CommonJS has its exports as the default, which may have one in turn. */
export function defaultOf(module: unknown): unknown {
  const inner = (module as { default?: unknown } | undefined)?.default;
  return inner === undefined ? module : defaultOf(inner);
}
