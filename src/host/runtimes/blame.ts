// What a lost worker means for a row.
import type { LateFailure, Unmeasured } from '../../protocol/ending.js';
import type { WorkerLost } from './connection.js';

/** For the row that was being measured. */
export function endingAfter({ kind, message }: WorkerLost): Unmeasured {
  if (kind === 'memory') return { status: 'skipped', reason: message };
  const advice = kind === 'timeout' ? ' If it is slow and not stuck, raise --timeout.' : '';
  return { status: 'failed', cause: kind === 'reload' ? 'crash' : kind, reason: message + advice };
}

/** For a row that had ended. Where nothing tells which, `log` gets a warning instead. */
export function lateFailureOf(
  id: string | undefined,
  { message }: WorkerLost,
  log: (line: string) => void,
): LateFailure | undefined {
  const problem = `threw after it had ended, so an "await" is missing. ${message}`;
  if (id === undefined) return void log(`Warning: the code of an earlier row ${problem}`);
  return { status: 'late', id, ending: { status: 'failed', cause: 'error', reason: `Its code ${problem}` } };
}
