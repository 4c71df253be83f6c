const MAX_LENGTH = 4000;

/** An error as a row's reason. A slip such as a `TypeError` is of little use without its place, so that is added. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error).slice(0, MAX_LENGTH);
  const place = placeOf(error);
  const isSlip = [TypeError, ReferenceError, RangeError].some((kind) => error instanceof kind);
  const message = error.message.length > MAX_LENGTH ? `${error.message.slice(0, MAX_LENGTH)}…` : error.message;
  return isSlip && place ? `${error.name}: ${message}, at ${place}` : message || `${error.name} without a message`;
}

/** The innermost frame with a line. V8 writes `at name (file:1:2)`, and Firefox and Safari `name@file:1:2`. */
function placeOf({ stack = '' }: Error): string | undefined {
  const [, place, name, file] = /^\s+at (.*:\d+:\d+\)?)$|^(\S*?)@(\w+:\S+:\d+:\d+)$/m.exec(stack) ?? [];
  return place ?? (name ? `${name} (${file})` : file);
}
