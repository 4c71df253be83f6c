import { groupBy } from '../../base/group-by.js';
import { byId } from '../../results/model.js';
import type { StatusChange } from '../history/gaps.js';
import type { History, Series } from '../history/index.js';
import type { Step } from '../history/steps.js';
import { type Block, heading, literal, paragraph, type Span, table, toned } from './blocks.js';
import { VERDICTS } from './comparison-blocks.js';
import { historyCaveats, historyExtent, historyOutcome, statusMarks, stepMarks, verdictOf } from './history-text.js';
import { formatChange, formatTime } from './numbers.js';

/** A finding, with the row that it is in. */
type Found<T> = T & Pick<Series, 'id' | 'line'>;

const STATUS_TONES = { failed: 'bad', skipped: 'warning', recovered: 'good' } as const;

const gather = <T>({ series }: History, pick: (series: Series) => readonly T[]): Found<T>[] =>
  series.toSorted(byId).flatMap((each) => pick(each).map((found) => ({ ...found, id: each.id, line: each.line })));

const commitCell = ({ commits }: History, at = -1): Span => literal(commits[at]?.label ?? '');
const lineCell = ({ lines }: History, at: number): Span => literal(lines.length > 1 ? (lines[at]?.label ?? '') : '');

/** The worst first. A gradual change has no commit above it, so it says where it ends. */
function stepTable(history: History, steps: readonly Found<Step>[], isGradual = false): Block {
  const cells = (step: Found<Step>): Span[] => [
    VERDICTS[verdictOf(step)],
    formatChange(step.changePercent),
    formatTime(step.beforeNs),
    formatTime(step.afterNs),
    commitCell(history, step.from.commit),
    isGradual ? commitCell(history, step.to.commit) : '',
    lineCell(history, step.line),
    toned('warning', stepMarks(step).join(', ')),
    literal(step.id),
  ];
  return table(
    [isGradual ? 'Trend' : 'Step', '>Change', '>Before', '>After', 'Since', 'Until', 'Line', 'Note', 'Row'],
    steps.toSorted((a, b) => b.changePercent - a.changePercent).map(cells),
  );
}

function statusTable(history: History, changes: readonly Found<StatusChange>[]): Block {
  const cells = (change: Found<StatusChange>): Span[] => [
    toned(STATUS_TONES[change.status], change.status),
    commitCell(history, change.from),
    lineCell(history, change.line),
    toned('warning', statusMarks(change).join(', ')),
    literal(change.id),
    literal(change.reason ?? ''),
  ];
  return table(['Status', 'Since', 'Line', 'Note', 'Row', 'Reason'], changes.map(cells));
}

/** What each commit changed, the newest first. */
function commitBlocks(history: History): Block[] {
  const steps = groupBy(
    gather(history, (series) => series.steps),
    ({ to }) => to.commit,
  );
  const changes = groupBy(
    gather(history, (series) => series.statusChanges),
    ({ to }) => to,
  );
  return [...history.commits.entries()].reverse().flatMap(([at, { label, date, subject }]) => {
    const [stepped, changed] = [steps.get(at), changes.get(at)];
    const tables = [changed && statusTable(history, changed), stepped && stepTable(history, stepped)].filter(
      (block) => block !== undefined,
    );
    const title = heading(literal(label), ` (${date.slice(0, 10)})`, ...(subject ? [' ', literal(subject)] : []));
    return tables.length > 0 ? [title, ...tables] : [];
  });
}

/** The outcome comes last, where a terminal leaves it in sight. */
export function historyBlocks(history: History): Block[] {
  const creeps = gather(history, (series) => series.creeps);
  return [
    paragraph(literal(history.label), `: ${historyExtent(history)}`),
    table(
      ['>Runs', 'Line'],
      history.lines.map(({ label, runs }) => [String(runs.length), literal(label)]),
    ),
    ...historyCaveats(history).map((caveat) => paragraph(toned('warning', 'Note: '), literal(caveat))),
    ...history.leftOut.map((cause) => paragraph(toned('warning', 'Left out: '), literal(cause))),
    ...commitBlocks(history),
    ...(creeps.length > 0 ? [heading('Gradual changes'), stepTable(history, creeps, true)] : []),
    paragraph(...historyOutcome(history).flatMap((sentence, at) => (at > 0 ? [' ', ...sentence] : sentence))),
  ];
}
