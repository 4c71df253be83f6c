import { UsageError } from '../base/errors.js';

/** How deep a meta may nest, counting itself. Far more would overflow the stack of whatever walks it. */
export const MAX_DEPTH = 100;

export class TooDeep extends UsageError {}

/** The first keys on the way to a value that lies too deep. */
function deepPath(value: unknown, room: number): string[] | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (room === 0) return [];
  const isList = Array.isArray(value);
  for (const [key, child] of isList ? value.entries() : Object.entries(value)) {
    const rest = deepPath(child, room - 1);
    if (rest) return [isList ? `[${key}]` : `.${key}`, ...rest.slice(0, 3)];
  }
  return undefined;
}

/** Checks parsed JSON before anything else walks it. `above` is the number of levels that its format has above a meta. */
export function refuseTooDeep(value: unknown, label: string, above = 0): void {
  const path = deepPath(value, MAX_DEPTH + above);
  if (path)
    throw new TooDeep(`${label} nests deeper than the limit of ${MAX_DEPTH} levels, in ${path.join('')}. Flatten it.`);
}
