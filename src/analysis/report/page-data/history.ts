import { groupBy } from '../../../base/group-by.js';
import { runtimeName } from '../../../results/model.js';
import type { History, Series } from '../../history/index.js';
import type { Step } from '../../history/steps.js';
import { spanText } from '../blocks.js';
import { marksOf } from '../describe.js';
import { historyCaveats, historyExtent, historyOutcome, statusMarks, stepMarks, verdictOf } from '../history-text.js';
import { isDoubtful } from '../marks.js';
import type { PageData, PageGap, PageSeries, PageStep } from '../page/data.js';
import { named } from './comparison.js';

/** The digits that a page shows. The rest would double its size. */
const rounded = (value: number): number => Number(value.toPrecision(4));

function pageStep(step: Step, ...marks: string[]): PageStep {
  return {
    from: step.from.commit,
    to: step.to.commit,
    before: step.beforeNs,
    after: step.afterNs,
    verdict: verdictOf(step),
    change: step.changePercent,
    marks: [...marks, ...stepMarks(step)],
  };
}

function pageSeries({ id, line, points, steps, creeps, gaps, statusChanges }: Series, size?: number): PageSeries {
  const latest = points.at(-1)?.rows.at(-1);
  return {
    ...named(id),
    line,
    size: latest?.size ?? size,
    marks: latest ? marksOf(latest) : [],
    commits: points.map(({ commit }) => commit),
    times: points.map(({ ns }) => rounded(ns)),
    doubtful: points.filter(({ rows }) => isDoubtful({ marks: rows.flatMap(marksOf) })).map(({ commit }) => commit),
    gaps: [...groupBy(gaps, ({ status, reason }) => status + reason).values()].map((alike): PageGap => {
      const { status, reason } = alike[0] as (typeof gaps)[number];
      return { status, reason, commits: alike.map(({ commit }) => commit) };
    }),
    steps: [
      ...steps.map((step) => pageStep(step)),
      ...creeps.map((step) => pageStep(step, 'gradual')),
      ...statusChanges.map((change): PageStep => {
        const { from, to, status, reason } = change;
        return { from, to, reason, verdict: status, marks: statusMarks(change) };
      }),
    ].sort((a, b) => a.to - b.to),
  };
}

export function historyPage(history: History): PageData {
  const lines = history.lines.map(({ label, runs, context: { general } }) => ({
    label,
    runs: runs.length,
    adapter: general.gpu.name,
    runtime: runtimeName(general.runtime),
  }));
  return {
    title: history.label,
    adapters: lines.map(({ adapter }) => adapter),
    caveats: historyCaveats(history),
    runs: [],
    rows: [],
    mismatches: [],
    comparisons: [],
    history: {
      lines,
      leftOut: history.leftOut,
      outcome: historyOutcome(history).map((sentence) => sentence.map(spanText).join('')),
      about: `${history.label}: ${historyExtent(history)}`,
      commits: history.commits.map(({ runs, ...commit }) => ({ ...commit, runs: runs.length })),
      series: history.series.map((each) => pageSeries(each, history.lines[each.line]?.context.settings.size)),
    },
  };
}
