import type { ComparedFigures, ComparedRow, Comparison } from '../../compare/index.js';
import { spanText } from '../blocks.js';
import { notesOf, pairMarks, sides } from '../comparison-blocks.js';
import { pageKernels } from '../kernel-changes.js';
import { outputOutcome, outputRemarks } from '../output-blocks.js';
import type { Named, PageComparison, PageData, PagePair, PagePictures } from '../page/data.js';

/** A comparison knows its rows only by id, so their axes are read back from that. */
export function named(id: string): Omit<Named, 'marks'> {
  const [, algo = id, name = ''] = /^(.*?)\/((?:[^/]*?: .*)?)$/s.exec(id) ?? [];
  const axes: [string, string][] = [];
  let depth = 0;
  for (const part of name.split(', ')) {
    const [, key, value = ''] = /^(.*?): (.*)$/s.exec(part) ?? [];
    const last = axes.at(-1);
    if (key !== undefined && depth <= 0) axes.push([key, value]);
    else if (last) last[1] += `, ${part}`;
    // A nested meta has keys of its own.
    depth += part.split('{ ').length - part.split(' }').length;
  }
  return { id, algo, name, axes };
}

const side = ({ time_ns, ns_per_item }: ComparedFigures): PagePair['base'] => ({ time: time_ns, perItem: ns_per_item });

function pagePair(row: ComparedRow): PagePair {
  const { interval_percent: interval } = row;
  const remarks = row.outputs ? outputRemarks(row.outputs, false) : [];
  return {
    ...named(row.id),
    verdict: row.verdict,
    marks: pairMarks(row),
    change: row.change_percent,
    base: side(row.base),
    next: side(row.new),
    interval: interval && [interval.low, interval.high],
    kernels: pageKernels(row),
    ...(remarks.length > 0 && { reason: remarks.join('\n') }),
    ...(row.base_id !== row.id && { baseId: row.base_id }),
  };
}

export function pageComparison(comparison: Comparison): PageComparison {
  const pairs = new Map(comparison.rows.map((row) => [row.id, pagePair(row)]));
  // A row that has lost its check, or one of its repeats, still has figures. It stays one line.
  const lost = comparison.lost.map(({ id, state, reason, outputs }): PagePair => {
    const pair = pairs.get(id) ?? { ...named(id), marks: [], verdict: 'lost' };
    pairs.delete(id);
    return {
      ...pair,
      reason: outputs ? outputRemarks(outputs, false).join('\n') : reason,
      marks: [...new Set([...(pair.verdict === 'lost' ? [] : ['lost']), state, ...pair.marks])],
    };
  });
  const added = comparison.added.map((id): PagePair => ({ ...named(id), marks: [], verdict: 'added' }));
  const slower = [...pairs.values()].filter(({ verdict }) => verdict === 'slower');
  const others = [...pairs.values()].filter(({ verdict }) => verdict !== 'slower');
  // Where NEW is a peer that has only some of the rows, their absence must not bury the pairs.
  const [missing, broken] = [true, false].map((is) => lost.filter(({ marks }) => (marks[0] === 'missing') === is));
  return {
    base: comparison.base.label,
    next: comparison.new.label,
    passed: comparison.passed,
    mean: comparison.geometric_mean_percent,
    threshold: comparison.threshold_percent,
    about: [...sides(comparison), ...outputOutcome(comparison)].map(spanText).join(''),
    notes: notesOf(comparison).map(spanText),
    pairs: [broken ?? [], slower, others, missing ?? [], added].flat(),
  };
}

/** The page of `compare` and `ab`. */
export function comparisonPage(comparison: Comparison, pictures: readonly PagePictures[] = []): PageData {
  const { base, new: next } = comparison;
  return {
    title: `${next.label} against ${base.label}`,
    adapters: [base.adapter, next.adapter],
    runs: [],
    rows: [],
    mismatches: [],
    caveats: [],
    comparisons: [{ ...pageComparison(comparison), pictures }],
  };
}
