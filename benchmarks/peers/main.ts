import chalk from 'chalk';
import { parseArgs } from 'node:util';
import type { Block } from '../../src/analysis/report/blocks.js';
import { formatMarkdown } from '../../src/analysis/report/markdown.js';
import { formatTerminal } from '../../src/analysis/report/terminal.js';
import { safeLines } from '../../src/analysis/report/text.js';
import { ClosedPipe, PrimbenchError, UsageError } from '../../src/base/errors.js';
import { openDestination, writeStdout } from '../../src/host/files/destination.js';
import type { FileKind } from '../../src/host/files/kinds.js';
import { byFamily, byWork, type Chart } from './chart.js';
import { goalsOf } from './goals.js';
import {
  buildCub,
  findTorch,
  hasPassed,
  inProject,
  installLuma,
  readSaved,
  refuseSoftware,
  type Saved,
} from './measure.js';
import { pairWithCuda, pairWithLibrary } from './pairs.js';
import { measurePart, type Part, PART_NAMES, partsNamed, readParts } from './parts.js';
import { scoreboardBlocks } from './scoreboard.js';
import { columnsOf } from './scores.js';
import { conditions, goalBlocks, libraryBlocks, lossBlocks, RATIOS, rowTable, typeBlocks } from './tables.js';

const USAGE = `usage: node benchmarks/peers.js [options] [flags of "primbench run"]
  --scoreboard     every family cold, on small inputs and on untuned ones (default: every row, cold)
  --parts LIST     the scoreboard, measuring only some of ${PART_NAMES.join(',')}
  --dir FOLDER     where the results go (default: benchmarks/results)
  --saved          measure nothing, and read those results
  --software       measure even if there is only a software adapter
  --cub FILE       a cub-bench that is already built (default: build it with make and nvcc)
  --torch FILE     a Python that has PyTorch (default: python3, if it has)
  --luma FILE      the bundled plugin of the WebGPU peers (default: install benchmarks/luma with npm)
  --markdown FILE  also write the summary as Markdown
  --chart FILE     also draw it as SVG
`;

const [text, toggle] = [{ type: 'string' }, { type: 'boolean' }] as const;
const options = {
  dir: text,
  saved: toggle,
  software: toggle,
  scoreboard: toggle,
  parts: text,
  cub: text,
  torch: text,
  luma: text,
  markdown: text,
  chart: text,
  help: toggle,
};

/** Our own options, and all the other words as they were typed. */
function parse(args: string[]): { values: Partial<Record<keyof typeof options, string>>; rest: string[] } {
  const { values, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const own = tokens.flatMap((token) => {
    if (token.kind !== 'option' || !Object.hasOwn(options, token.name)) return [];
    const needsValue = options[token.name as keyof typeof options] === text;
    if (needsValue && (!token.value || token.value.startsWith('--')))
      throw new UsageError(`${token.rawName} needs a value.`);
    return token.inlineValue === false ? [token.index, token.index + 1] : [token.index];
  });
  return { values: values as Record<string, string>, rest: args.filter((_, at) => !own.includes(at)) };
}

const SUMMARY: FileKind = {
  name: 'such a summary',
  matches: (text) => /^(\w+: )?(primbench on |not measured)/.test(text),
};
const CHART: FileKind = {
  name: 'such a chart',
  matches: (text) => text.startsWith('<svg') && text.includes('primbench against CUB'),
};

interface Report {
  readonly runs: readonly Saved[];
  /** Too long for the Markdown. */
  readonly details: readonly Block[];
  readonly summary: readonly Block[];
  readonly chart: Chart;
}

async function rowReport(dir: string): Promise<Report> {
  const saved = await readSaved(dir);
  const { ours } = saved;
  const cub = pairWithCuda(saved);
  const goals = goalBlocks(goalsOf(ours, cub, pairWithLibrary(ours, 'luma')));
  return {
    runs: [saved],
    details: cub.length > 0 ? [rowTable(cub, 'peer')] : [],
    summary: [conditions(saved), RATIOS, ...typeBlocks(cub), ...lossBlocks(cub), ...libraryBlocks(ours), ...goals],
    chart: byWork(cub),
  };
}

async function scoreboardReport(dir: string): Promise<Report> {
  const saved = await readParts(dir);
  const columns = columnsOf(saved);
  return {
    runs: Object.values(saved),
    details: [],
    summary: scoreboardBlocks(saved, columns),
    chart: byFamily(columns),
  };
}

async function compareWithPeers(args: string[]): Promise<boolean> {
  const { values, rest } = parse(args);
  if (values.help) return writeStdout(USAGE).then(() => true);
  const unused = values.saved && (values.parts ? '--parts' : rest[0]);
  if (unused) throw new UsageError(`--saved measures nothing, so it takes no ${unused}.`);
  const isScoreboard = values.scoreboard || values.parts;
  const parts: Part[] = values.parts ? partsNamed(values.parts) : isScoreboard ? PART_NAMES : ['cold'];
  const dir = values.dir ?? inProject('benchmarks/results');
  if (!values.saved && !values.software) await refuseSoftware();
  const markdown = values.markdown && (await openDestination(values.markdown, '--markdown', SUMMARY));
  const svg = values.chart && (await openDestination(values.chart, '--chart', CHART));

  const peers = {
    cub: async () => values.cub ?? buildCub(),
    torch: () => findTorch(values.torch),
    luma: async () => values.luma ?? installLuma(),
  };
  let cubPassed = true;
  for (const part of values.saved ? [] : parts) cubPassed = (await measurePart(dir, part, peers, rest)) && cubPassed;
  const { runs, details, summary, chart } = await (isScoreboard ? scoreboardReport(dir) : rowReport(dir));

  if (markdown) await markdown.write(formatMarkdown(summary));
  await writeStdout(formatTerminal([...details, ...summary], chalk));
  if (svg) {
    if (chart.dots.length === 0) throw new UsageError('--chart has nothing to draw: no row is paired with CUB.');
    const { drawChart } = await import('./draw.js');
    await svg.write(drawChart(chart, `primbench against CUB on ${runs[0]?.ours.context.general.gpu.name}`));
  }
  return cubPassed && runs.every(({ ours }) => hasPassed(ours));
}

try {
  process.exitCode = (await compareWithPeers(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  if (error instanceof PrimbenchError) {
    process.stderr.write(`Error: ${safeLines(error.message)}\n`);
    process.exitCode = error.exitCode;
  } else if (!(error instanceof ClosedPipe)) throw error;
}
