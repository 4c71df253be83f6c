import type { ChildProcess } from 'node:child_process';
import { createJobObject } from './job-object.js';

const HAS_GROUPS = process.platform !== 'win32';

/** A child and all that it starts. */
export interface ProcessTree<Child> {
  readonly child: Child;
  /** It also ends what an ended child has left. It uses force, because Dawn can hang as it shuts down. */
  readonly kill: () => void;
}

/** `start` passes `detached` on, so that the child leads a process group. On Windows it gets a job object. */
export function startTree<Child extends Pick<ChildProcess, 'pid'> & { kill(signal: 'SIGKILL'): boolean }>(
  start: (detached: boolean) => Child,
): ProcessTree<Child> {
  const job = HAS_GROUPS ? undefined : createJobObject();
  const child = start(HAS_GROUPS);
  const { pid } = child;
  if (pid !== undefined) job?.add(pid);
  const kill = (): void => {
    job?.close();
    if (pid === undefined) return;
    // Windows may have refused to add it to the job.
    if (job) child.kill('SIGKILL');
    else killGroup(pid);
  };
  return { child, kill };
}

/** For the child of `startTree`. On Windows the rest of its tree ends with the parent. */
export function killOwnTree(): void {
  if (HAS_GROUPS) killGroup(process.pid);
  else process.kill(process.pid, 'SIGKILL');
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** The end of a sentence about a process. Windows tells of a crash by a code that is known in hexadecimal. */
export function endOf(code: number | null, signal: string | null): string {
  if (signal) return `was ended by ${signal}`;
  return `exited with code ${code !== null && code >= 2 ** 31 ? `0x${code.toString(16).toUpperCase()}` : code}`;
}
