import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { describeDifference, differences } from '../compare/match.js';
import type { Outcome, Run } from '../results/model.js';
import { axesOf, caveatsOf, factsOf, inReadingOrder, marksOf } from './describe.js';
import type { PageData, PageRow, PageRun } from './page/data.js';
import { safeLines, safeText, unicodeEscape } from './text.js';

function pageRow(outcome: Outcome, run: number): PageRow {
  const identity = {
    run,
    id: safeText(outcome.id),
    algo: safeText(outcome.meta.algo),
    name: safeText(outcome.name),
    axes: axesOf(outcome).map(([key, value]): [string, string] => [safeText(key), safeText(value)]),
  };
  if (outcome.kind !== 'row') return { ...identity, marks: [outcome.kind], reason: safeLines(outcome.reason) };
  const figures = {
    time: outcome.time_ns.median,
    bytes: outcome.bytes_per_second,
    items: outcome.items_per_second,
    ofCopy: outcome.percent_of_copy,
    noise: outcome.noise_percent,
  };
  return { ...identity, marks: marksOf(outcome), ...(figures.time > 0 && { figures }) };
}

function pageRun({ label, result }: Run, at: number, runs: readonly Run[]): PageRun {
  const { general, settings, plugins } = result.context;
  const isRepeated = runs.some((other, index) => index !== at && other.label === label);
  const pluginEntries = plugins.map(({ name, version, ...rest }): [string, unknown] => [`${name} ${version}`, rest]);
  return {
    label: safeText(isRepeated ? `${label} (${at + 1})` : label),
    adapter: safeText(general.gpu.name),
    ceiling: general.gpu.copy_bytes_per_second,
    facts: factsOf(result).map(([name, value]) => [name, safeText(value)]),
    settings: [...Object.entries(settings), ...pluginEntries].map(([key, value]) => [
      safeText(key),
      safeText(JSON.stringify(value)),
    ]),
    caveats: caveatsOf(result).map(safeLines),
  };
}

function pageData(runs: readonly Run[]): PageData {
  const [first, ...others] = runs;
  const mismatches = others.flatMap(({ label, result }) =>
    first
      ? differences(first.result.context, result.context).map((found) => describeDifference(found, first.label, label))
      : [],
  );
  return {
    runs: runs.map(pageRun),
    rows: runs.flatMap(({ result }, run) => inReadingOrder(result).map((outcome) => pageRow(outcome, run))),
    mismatches: mismatches.map(safeText),
  };
}

const asset = (name: string): Promise<string> => readFile(new URL(`../../page/${name}`, import.meta.url), 'utf8');

/** One page that needs no network. Users' text reaches it only as JSON, and its policy lets no other script run. */
export async function formatHtml(runs: readonly Run[]): Promise<string> {
  const [script, style] = await Promise.all([asset('main.js'), asset('style.css')]);
  const digest = createHash('sha256').update(script).digest('base64');
  const data = JSON.stringify(pageData(runs)).replaceAll('<', unicodeEscape);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'">
<title>primbench report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report is drawn by JavaScript. For plain text, use primbench report --format markdown.</noscript>
<script type="application/json" id="data">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
