import { runtimeName } from '../../../results/model.js';
import type { History, Series } from '../../history/index.js';
import { marksOf } from '../describe.js';
import { historyCaveats, historyExtent, historyOutcome, stepMarks, verdictOf } from '../history-blocks.js';
import { isDoubtful } from '../marks.js';
import type { PageData, PageSeries } from '../page/data.js';
import { named } from './comparison.js';

/** The digits that a page shows. The rest would double its size. */
const rounded = (value: number): number => Number(value.toPrecision(4));

function pageSeries({ line, latest, points, steps }: Series): PageSeries {
  return {
    ...named(latest.id),
    line,
    size: latest.size,
    marks: marksOf(latest),
    commits: points.map(({ commit }) => commit),
    times: points.map(({ ns }) => rounded(ns)),
    doubtful: points.filter(({ rows }) => isDoubtful({ marks: rows.flatMap(marksOf) })).map(({ commit }) => commit),
    steps: steps.map((step) => ({
      from: step.from.commit,
      to: step.to.commit,
      before: step.beforeNs,
      after: step.afterNs,
      verdict: verdictOf(step),
      change: step.changePercent,
      marks: stepMarks(step),
    })),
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
      outcome: historyOutcome(history),
      about: `${history.label}: ${historyExtent(history)}`,
      commits: history.commits.map(({ runs, ...commit }) => ({ ...commit, runs: runs.length })),
      series: history.series.map(pageSeries),
    },
  };
}
