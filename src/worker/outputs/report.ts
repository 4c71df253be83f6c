import type { OutputReport } from '../../results/generated/comparison.js';
import { isReordered, type Match, REASONS } from './match.js';

/** Of each list, so that a model with a thousand tensors gives a short answer. */
const MOST_LISTED = 50;

/** `excuses` has the differences that BASE has from itself too. */
export function reportOf(
  matches: readonly Match[],
  excuses: ReadonlyMap<Match, 'random' | 'order'>,
  calls: number,
): OutputReport {
  const report: OutputReport = { state: 'same', same: [], reordered: [], left_out: [], differences: [] };
  const blank: string[] = [];
  for (const match of matches) {
    const { name: resource, finding } = match;
    if (finding === undefined) report.left_out.push({ resource, reason: match.leftOut });
    else if (typeof finding === 'string') (finding === 'same' ? report.same : blank).push(resource);
    else if (excuses.get(match) === 'random') report.left_out.push({ resource, reason: REASONS.random });
    else if (excuses.has(match) || isReordered(match)) report.reordered.push(resource);
    else {
      const message = (calls > 1 ? 'After the second call, ' : '') + finding.report.message;
      report.differences.push({ ...finding.report, message });
    }
  }
  // Zeros alone would be the same after a call that does nothing.
  const hasProof = report.same.length + report.reordered.length > 0;
  if (hasProof) report.same.push(...blank);
  else report.left_out.push(...blank.map((resource) => ({ resource, reason: REASONS.blank })));

  if (report.differences.length > 0) report.state = 'changed';
  else if (!hasProof) report.state = 'not_compared';
  else if (report.left_out.length > 0) report.state = 'partly_compared';
  if (matches.length === 0) report.reason = 'The call records no write to a buffer or a texture on this device.';
  for (const list of [report.same, report.reordered, report.left_out, report.differences]) list.splice(MOST_LISTED);
  return report;
}
