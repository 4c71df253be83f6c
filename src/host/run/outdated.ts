import { formatJson, formatNdjson } from '../../analysis/report/json.js';
import { messageOf } from '../../base/errors.js';
import type { Destination } from '../files/destination.js';
import { readRun } from '../files/read.js';

/**
 * Marks an earlier result at the path that a run is about to write. The run's first row replaces the file, so the mark
 * outlives only a run that measures nothing, however that one ends.
 */
export async function markOutdated(file: Destination, warn: (message: string) => void): Promise<void> {
  // What is not a result of ours cannot pass for this run's.
  const earlier = await readRun(file.target).catch(() => undefined);
  if (!earlier || earlier.layout === 'amd' || earlier.result.context.outdated_since) return;
  const context = { ...earlier.result.context, outdated_since: `${new Date().toISOString().slice(0, 19)}Z` };
  const format = earlier.layout === 'json' ? formatJson : formatNdjson;
  try {
    if (!(await file.writeInterim(format({ ...earlier.result, context }))))
      throw new Error('Another program has it open.');
  } catch (error) {
    warn(`The earlier run in ${file.path} could not be marked as outdated. ${messageOf(error)}`);
  }
}
