const start = performance.now();

/** Seconds since the command began. Under `npm start` the process is older than that: it has installed and built. */
export function commandSecs(): number {
  return (performance.now() - start) / 1000;
}
