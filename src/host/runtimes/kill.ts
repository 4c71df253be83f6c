import { type ChildProcess, spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** Where it can, a worker leads a process group of its own, which holds whatever it starts. */
export const HAS_GROUPS = process.platform !== 'win32';

/** Dawn can hang as it shuts down, so a worker is never asked nicely. */
export function killTree(pid: number): void {
  if (!HAS_GROUPS) {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).status === 0) return;
  }
  try {
    process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** A group outlives its leader, and keeps its id from others. Windows soon gives an ended child's id to a stranger. */
export function killChild({ pid, exitCode, signalCode }: Pick<ChildProcess, 'pid' | 'exitCode' | 'signalCode'>): void {
  if (pid !== undefined && (HAS_GROUPS || (exitCode === null && signalCode === null))) killTree(pid);
}

/** The end of a sentence about a process. Windows tells of a crash by a code that is known in hexadecimal. */
export function endOf(code: number | null, signal: string | null): string {
  if (signal) return `was ended by ${signal}`;
  return `exited with code ${code !== null && code >= 2 ** 31 ? `0x${code.toString(16).toUpperCase()}` : code}`;
}
