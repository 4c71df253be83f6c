// What the filter goes through. All tabs of a page search the same items, so a term means the same in each.
import { groupBy } from '../../../../base/group-by.js';
import type { Named, PageComparison, PageData, PageHistory, PagePair, PageRow, PageSeries, PageStep } from '../data.js';
import { type Search, searchOf } from './search.js';
import type { Facet } from './vocabulary.js';

const states = (...names: (string | false | undefined)[]): Facet[] =>
  names.flatMap((name): Facet[] => (name ? [['is', name]] : []));

/** A row's file, and whatever is true of its pair as a whole. */
function rowFacets({ runs, rows }: PageData, comparison?: PageComparison): (row: PageRow) => Facet[] {
  const isCompared = ({ run }: PageRow): boolean => comparison?.files?.includes(run) ?? false;
  const sides = groupBy(rows.filter(isCompared), ({ id }) => id);
  const isOfOneSide = (id: string, mark: string): boolean =>
    sides.get(id)?.some(({ marks }) => marks.includes(mark)) ?? false;
  const shared = new Map(
    comparison?.pairs.map(({ id, verdict, marks }) => [
      id,
      [verdict, ...marks.filter((mark) => !isOfOneSide(id, mark))],
    ]),
  );
  return (row) => [
    ...(runs.length > 1 ? [['file', runs[row.run]?.label ?? ''] as const] : []),
    ...states(row.figures && 'measured', ...((isCompared(row) && shared.get(row.id)) || [])),
  ];
}

/** The rows of all files, each beside its partners. */
export function rowSearch(data: PageData, comparison?: PageComparison): Search<PageRow> {
  return searchOf([...groupBy(data.rows, ({ id }) => id).values()].flat(), rowFacets(data, comparison));
}

/** A pair passes if one of its rows does. The page of `compare` has only the pairs themselves. */
export function pairSearch(data: PageData, comparison: PageComparison): Search<Named> {
  const { pairs, files, base, next } = comparison;
  const rows = data.rows.filter(({ run }) => files?.includes(run));
  if (files) return searchOf(rows, rowFacets(data, comparison), ({ id }) => id);
  return searchOf(pairs, ({ verdict }: PagePair) => [
    ...states(verdict),
    ...(verdict === 'lost' ? [base] : verdict === 'added' ? [next] : [base, next]).map((file): Facet => ['file', file]),
  ]);
}

export type StepRow = Named & PageStep & { readonly series: PageSeries };

/** A curve as it is now, or one of its steps. */
export type Moment = StepRow | (Named & { readonly series: PageSeries });

export const isStep = (moment: Moment): moment is StepRow => 'verdict' in moment;
export const isGradual = ({ marks }: PageStep): boolean => marks.includes('gradual');

export const stepRows = (series: PageSeries): StepRow[] => series.steps.map((step) => ({ ...series, ...step, series }));

export function momentFacets({ lines, commits }: PageHistory): (moment: Moment) => Facet[] {
  const facetsOf = (step: StepRow): Facet[] => {
    const { label = '', hash } = commits[step.to] ?? {};
    if (isGradual(step)) return states(step.verdict);
    return [['commit', label, hash], ...states(step.verdict, step.change !== undefined && 'stepped')];
  };
  return (moment) => [
    ['adapter', lines[moment.series.line]?.adapter ?? ''],
    ['runtime', lines[moment.series.line]?.runtime ?? ''],
    ...(isStep(moment) ? facetsOf(moment) : states(...moment.series.gaps.map(({ status }) => status))),
  ];
}

/** The newest commit first, and in it the failures and then the worst step. */
export function stepSearch(history: PageHistory): Search<StepRow> {
  const severity = ({ verdict, change = 0 }: StepRow): number => (verdict === 'failed' ? Number.MAX_VALUE : change);
  const rows = history.series.flatMap(stepRows).sort((a, b) => b.to - a.to || severity(b) - severity(a));
  return searchOf(rows, momentFacets(history));
}
