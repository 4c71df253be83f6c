/** Where it can, a worker leads a process group of its own, which holds whatever it starts. */
export const HAS_GROUPS = process.platform !== 'win32';

/** Dawn can hang as it shuts down, so a worker is never asked nicely. */
export function killTree(pid: number): void {
  try {
    process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
