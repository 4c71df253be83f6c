import { UsageError } from '../../../base/errors.js';
import { type Outcome, outcomesOf, type Run, runtimeName } from '../../../results/model.js';
import { compare } from '../../compare/index.js';
import { describeDifference, differences } from '../../compare/match.js';
import { axesOf, caveatsOf, factsOf, inReadingOrder, marksOf } from '../describe.js';
import type { PageComparison, PageData, PagePair, PageRow, PageRun } from '../page/data.js';
import { commandsText, kernelLines, passLines } from '../profile.js';
import { named, pageComparison } from './comparison.js';

/** A row without figures records no size. It has that of its like in any of the runs, or else the setting. */
function sizesOf(runs: readonly Run[], { result }: Run): (outcome: Outcome) => number {
  const rows = [...runs.flatMap((run) => run.result.specializations), ...result.specializations];
  const byId = new Map(rows.map(({ id, size }) => [id, size]));
  const byAlgorithm = new Map(rows.map(({ meta, size }) => [meta.algo, size]));
  return ({ id, meta }) => byId.get(id) ?? byAlgorithm.get(meta.algo) ?? result.context.settings.size;
}

function pageRow(outcome: Outcome, run: number, size: number): PageRow {
  const identity = { run, size, id: outcome.id, algo: outcome.meta.algo, name: outcome.name, axes: axesOf(outcome) };
  if (outcome.kind !== 'row') return { ...identity, marks: [outcome.kind], reason: outcome.reason };
  const figures = {
    time: outcome.time_ns.median,
    bytes: outcome.bytes_per_second || undefined,
    items: outcome.items_per_second,
    ofCopy: outcome.percent_of_copy || undefined,
    noise: outcome.noise_percent,
    flops: outcome.flops_per_second,
    ofRoofline: outcome.percent_of_roofline,
    host: outcome.host_ns,
    firstCall: outcome.first_call_ns,
    count: outcome.items,
    memory: outcome.memory_bytes,
  };
  const counters = outcome.counters && Object.entries(outcome.counters).map(([name, each]) => ({ name, ...each }));
  const work = {
    passes: outcome.passes && passLines(outcome),
    kernels: outcome.kernels && kernelLines(outcome),
    commands: outcome.commands && commandsText(outcome.commands),
  };
  return { ...identity, marks: marksOf(outcome), counters, ...work, ...(figures.time > 0 && { figures }) };
}

function pageRun({ label, result }: Run): PageRun {
  const { general, settings, plugins } = result.context;
  const pluginEntries = plugins.map(({ name, version, ...rest }): [string, unknown] => [`${name} ${version}`, rest]);
  // A terminal leaves Node unsaid, but a page is read by people who did not start the run.
  const runtime = `${runtimeName(general.runtime)} ${general.runtime?.version ?? ''}`.trim();
  const facts = factsOf(result).filter(([name]) => name !== 'Runtime');
  return {
    label,
    adapter: general.gpu.name,
    ceiling: general.gpu.copy_bytes_per_second,
    flopsCeiling: result.specializations.find((row) => row.flops_ceiling)?.flops_ceiling ?? 0,
    facts: general.backend.name === 'webgpu' ? facts.toSpliced(1, 0, ['Runtime', runtime]) : facts,
    settings: [...Object.entries(settings), ...pluginEntries].map(([key, value]) => [key, JSON.stringify(value)]),
    caveats: caveatsOf(result),
  };
}

const mismatchesOf = (a: Run, b: Run): string[] =>
  differences(a.result.context, b.result.context).map((found) => describeDifference(found, a.label, b.label));

/** `compare` passes over what the base did not measure. A page shows it, so that all of its tabs have the same rows. */
function withUnmeasured(pairs: readonly PagePair[], sides: readonly Run[]): PagePair[] {
  const byId = new Map(pairs.map((pair) => [pair.id, pair]));
  for (const { label, result } of sides) {
    for (const outcome of outcomesOf(result)) {
      const { id, kind } = outcome;
      const pair = byId.get(id) ?? { ...named(id), verdict: 'not measured', marks: [] };
      if (kind === 'row' || pair.verdict === 'lost') continue;
      const reason = [pair.reason, `${kind} in ${label}: ${outcome.reason}`].filter(Boolean).join('\n');
      byId.set(id, { ...pair, reason, marks: pair.verdict === 'added' ? [] : [...new Set([...pair.marks, kind])] });
    }
  }
  return [...byId.values()];
}

/** What `compare --force` says of two of the runs, or why it would refuse. */
function comparisonOf(
  runs: readonly Run[],
  files: [number, number],
  thresholdPercent: number,
): PageComparison | string {
  const [base, next] = files.map((at) => runs[at]) as [Run, Run];
  try {
    const options = { thresholdPercent, force: true };
    const comparison = compare({ label: base.label, runs: [base] }, { label: next.label, runs: [next] }, options);
    // Nobody asked for a pass or a fail, nobody typed --force, and the header has the mismatches.
    const said = mismatchesOf(base, next).map((mismatch) => `Forced: ${mismatch}.`);
    const notes = comparison.notes
      .filter((note) => !said.includes(note))
      .map((note) => note.replace(/^Forced: /, 'Compared although '));
    const page = pageComparison({ ...comparison, notes });
    return { ...page, pairs: withUnmeasured(page.pairs, [base, next]), passed: undefined, files };
  } catch (error) {
    if (error instanceof UsageError) return `${next.label} is not compared with ${base.label}. ${error.message}`;
    throw error;
  }
}

/** The folder that several files share tells none of them apart, and would fill a column. */
function withShortLabels(runs: readonly Run[]): Run[] {
  const folders = runs[0]?.label.match(/[^/\\]*[/\\]/g) ?? [];
  const isShared = (start: string): boolean => runs.length > 1 && runs.every(({ label }) => label.startsWith(start));
  const shared = folders.map((_, at) => folders.slice(0, at + 1).join('')).findLast(isShared) ?? '';
  return runs.map(({ label, result }, at) => {
    const isRepeated = runs.some((other, index) => index !== at && other.label === label);
    return { result, label: label.slice(shared.length) + (isRepeated ? ` (${at + 1})` : '') };
  });
}

/** One run, or several: overlaid, and each compared with the first. Two are also compared the other way round. */
export function runsPage(given: readonly Run[], thresholdPercent: number): PageData {
  const runs = withShortLabels(given);
  const [first, ...others] = runs as [Run, ...Run[]];
  const compared = others.map((_, at) => comparisonOf(runs, [0, at + 1], thresholdPercent));
  if (runs.length === 2 && typeof compared[0] === 'object') compared.push(comparisonOf(runs, [1, 0], thresholdPercent));
  return {
    title: runs.map(({ label }) => label).join(', '),
    adapters: runs.map(({ result }) => result.context.general.gpu.name),
    caveats: compared.filter((each) => typeof each === 'string'),
    runs: runs.map(pageRun),
    rows: runs.flatMap((run, at) => {
      const sizeOf = sizesOf(runs, run);
      return inReadingOrder(run.result).map((outcome) => pageRow(outcome, at, sizeOf(outcome)));
    }),
    mismatches: others.flatMap((other) => mismatchesOf(first, other)),
    comparisons: compared.filter((each) => typeof each === 'object'),
  };
}
