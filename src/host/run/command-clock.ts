let start = performance.now();

/** Seconds since the command began. Under `npm start` the process is older than that: it has installed and built. */
export function commandSecs(): number {
  return (performance.now() - start) / 1000;
}

/** Takes out time that was spent on waiting for a person. */
export function discount(secs: number): void {
  start += secs * 1000;
}
