import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import chalk from 'chalk';
import { ClosedPipe, PrimbenchError, UsageError } from '../../src/base/errors.js';
import { type Block, literal, paragraph } from '../../src/report/blocks.js';
import { formatMarkdown } from '../../src/report/markdown.js';
import { formatTerminal } from '../../src/report/terminal.js';
import { safeLines } from '../../src/report/text.js';
import { openDestination, writeStdout } from '../../src/files/destination.js';
import type { Result } from '../../src/results/model.js';
import { readRun } from '../../src/files/read.js';
import { goalsOf } from './goals.js';
import { buildCub, inProject, installLuma, measure } from './measure.js';
import { pairWithCub, pairWithLuma } from './pairs.js';
import { measureSmall, smallGoals } from './small.js';
import { goalBlocks, rowTable, summaryBlocks } from './tables.js';

const USAGE = `usage: node benchmarks/peers.js [options] [flags of "primbench run"]
  --dir FOLDER     where primbench.json and cub.json go (default: benchmarks/results)
  --saved          measure nothing, and read those two files
  --small          compare small inputs back to back instead, and save nothing
  --cub FILE       a cub-bench that is already built (default: build it with make and nvcc)
  --luma FILE      the bundled luma.gl plugin (default: install benchmarks/luma with npm)
  --markdown FILE  also write the summary as Markdown
  --chart FILE     also draw it as SVG
`;

const [text, toggle] = [{ type: 'string' }, { type: 'boolean' }] as const;
const options = {
  dir: text,
  saved: toggle,
  small: toggle,
  cub: text,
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
      throw new UsageError(`${token.rawName} needs a path.`);
    return token.inlineValue === false ? [token.index, token.index + 1] : [token.index];
  });
  return { values: values as Record<string, string>, rest: args.filter((_, at) => !own.includes(at)) };
}

function conditions(ours: Result, cub: Result | undefined): Block {
  const { general, settings, complete } = ours.context;
  const { skipped, failed, specializations } = ours;
  return paragraph(
    'primbench on ',
    literal(general.gpu.name),
    `, ${settings.hot ? 'hot' : 'cold'}${settings.quick ? ', with --quick' : ''}${complete ? '' : ', incomplete'}: `,
    `${specializations.length} rows measured, ${skipped.length} skipped, ${failed.length} failed.`,
    ...(cub ? [' CUB on ', literal(cub.context.general.gpu.name), `: ${cub.specializations.length} rows.`] : []),
    general.gpu.is_software ? " That adapter is software, so these figures are a CPU's." : '',
  );
}

async function compareWithPeers(args: string[]): Promise<boolean> {
  const { values, rest } = parse(args);
  if (values.help) return writeStdout(USAGE).then(() => true);
  if (values.saved && rest.length > 0) throw new UsageError(`--saved measures nothing, so it takes no ${rest[0]}.`);
  if (values.small) {
    const other = (['saved', 'markdown', 'chart'] as const).find((name) => values[name]);
    if (other) throw new UsageError(`--small only measures and prints, so it takes no --${other}.`);
    const { pairs, ok } = await measureSmall(values.cub ?? (await buildCub()), rest);
    await writeStdout(formatTerminal([rowTable(pairs, 'CUB'), ...goalBlocks(smallGoals(pairs))], chalk));
    return ok;
  }
  const dir = values.dir ?? inProject('benchmarks/results');
  const files = { ours: join(dir, 'primbench.json'), cub: join(dir, 'cub.json') };
  const markdown = values.markdown && (await openDestination(values.markdown, '--markdown'));
  const chart = values.chart && (await openDestination(values.chart, '--chart'));

  const passed =
    values.saved ||
    (await measure({ cub: values.cub ?? (await buildCub()), luma: values.luma ?? (await installLuma()) }, files, rest));
  const ours = (await readRun(files.ours)).result;
  const theirs = existsSync(files.cub) ? (await readRun(files.cub)).result : undefined;
  const [cub, luma] = [theirs ? pairWithCub(ours, theirs) : [], pairWithLuma(ours)];
  const summary = [conditions(ours, theirs), ...summaryBlocks(goalsOf(ours, cub, luma), cub, luma)];

  if (markdown) await markdown.write(formatMarkdown(summary));
  await writeStdout(formatTerminal([...(cub.length > 0 ? [rowTable(cub, 'CUB')] : []), ...summary], chalk));
  if (chart) {
    if (cub.length === 0) throw new UsageError('--chart has nothing to draw: no row is paired with CUB.');
    const { drawChart } = await import('./chart.js');
    await chart.write(drawChart(cub, `primbench against CUB on ${ours.context.general.gpu.name}`));
  }
  return Boolean(passed) && ours.failed.length === 0;
}

try {
  process.exitCode = (await compareWithPeers(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  if (error instanceof PrimbenchError) {
    process.stderr.write(`Error: ${safeLines(error.message)}\n`);
    process.exitCode = error.exitCode;
  } else if (!(error instanceof ClosedPipe)) throw error;
}
