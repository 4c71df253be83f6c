import type { ChalkInstance } from 'chalk';

/** The paint for each stream. The command decides it, and nothing below asks the environment. */
export type Colours = Readonly<Record<'stdout' | 'stderr', ChalkInstance>>;

/** Whether progress may be redrawn in place. Who turns colour off wants no other escape codes either. */
export function canRedraw({ stderr }: Colours): boolean {
  return process.stderr.isTTY && stderr.level > 0;
}
