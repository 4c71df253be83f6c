import { execa, type Options } from 'execa';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ExitCode, PrimbenchError, UsageError } from '../../src/base/errors.js';
import { readRun } from '../../src/host/files/read.js';
import type { Result, Row } from '../../src/results/model.js';
import { familyOf, OF_TORCH } from '../scoreboard/families.js';

export const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const BUILT_IN_PLUGINS = readdirSync(inProject('plugins'))
  .filter((name) => existsSync(inProject(`plugins/${name}/index.ts`)))
  .map((name) => inProject(`dist/plugins/${name}/index.js`));

// stdout is kept for the figures.
const toStderr = { stdout: 2, stderr: 2 } as const;

/** A program that exits 1 has lost rows but still gives a result. Anything worse ends the comparison. */
async function run(
  program: string,
  args: string[],
  options: Options,
  allowed = [0],
): Promise<{ ok: boolean; stdout: string }> {
  const { exitCode, shortMessage, stdout } = await execa(program, args, { ...options, reject: false });
  if (allowed.includes(exitCode ?? -1)) return { ok: exitCode === 0, stdout: String(stdout ?? '') };
  throw new PrimbenchError(shortMessage ?? `${program} failed.`, exitCode ?? ExitCode.usage);
}

/** A CPU's times beside CUB's would replace the saved results with ratios that mean nothing. */
export async function refuseSoftware(): Promise<void> {
  const { stdout } = await run(process.execPath, [inProject('bin/run.js'), 'devices', '--json'], { stderr: 2 });
  if ((JSON.parse(stdout) as { is_software: boolean }[]).some(({ is_software }) => !is_software)) return;
  throw new UsageError(
    "There is no GPU, and a software adapter's times are a CPU's. Add --software to measure all the same.",
  );
}

export async function buildCub(): Promise<string> {
  await run('make', ['-C', inProject('benchmarks/cub'), `-j${availableParallelism()}`], toStderr);
  return inProject('benchmarks/cub/build/cub-bench');
}

export async function installLuma(): Promise<string> {
  const cwd = inProject('benchmarks/luma');
  if (!existsSync(`${cwd}/node_modules`)) await run('npm', ['ci'], { cwd, ...toStderr });
  return cwd;
}

/** The command of the PyTorch peer. Unless a Python is named, a machine without PyTorch gets none. */
export async function findTorch(python?: string): Promise<Command | undefined> {
  const command = [python ?? 'python3', inProject('benchmarks/torch/topk.py')] as const;
  if (python || !(await execa(command[0], ['-c', 'import torch'], { reject: false })).failed) return command;
  process.stderr.write(`python3 has no PyTorch, so the ${OF_TORCH} gets no ratio. Name another Python with --torch.\n`);
  return undefined;
}

type Command = readonly [program: string, ...args: string[]];

/** The programs that take the ids of our rows. Each is asked for only if it has rows to measure. */
export type CudaPeers = Record<'cub' | 'torch', () => Promise<Command | undefined>>;

const filesIn = (folder: string): Record<keyof Saved, string> => ({
  ours: join(folder, 'primbench.json'),
  cub: join(folder, 'cub.json'),
  torch: join(folder, 'torch.json'),
});

export interface Saved {
  readonly ours: Result;
  readonly cub?: Result;
  readonly torch?: Result;
}

export const hasSaved = (folder: string): boolean => existsSync(filesIn(folder).ours);

export async function readSaved(folder: string): Promise<Saved> {
  const files = filesIn(folder);
  const { result: ours } = await readRun(files.ours);
  const read = async (file: string): Promise<Result | undefined> =>
    existsSync(file) ? (await readRun(file)).result : undefined;
  return { ours, cub: await read(files.cub), torch: await read(files.torch) };
}

const isOfLibrary = ({ meta }: Pick<Row, 'meta'>): boolean => meta.impl !== undefined && meta.impl !== 'primbench';

/** A wrong result of another WebGPU library is a finding, and no failure of the comparison. */
export const hasPassed = ({ failed, context }: Result): boolean =>
  failed.every(isOfLibrary) && !context.failed_plugins?.length;

/** Gives `primbench run` these words, then the peers the rows that it measured. Says whether theirs all passed. */
export async function measure(folder: string, words: readonly string[], peers?: CudaPeers): Promise<boolean> {
  const files = filesIn(folder);
  const written = (): number | undefined => statSync(files.ours, { throwIfNoEntry: false })?.mtimeMs;
  const before = written();
  await mkdir(folder, { recursive: true });
  const args = [inProject('bin/run.js'), 'run', ...words, '--json-out', files.ours];
  await run(process.execPath, args, toStderr, [0, 1]);
  // A file of an earlier comparison must never be paired with one of this.
  if (written() === before) throw new PrimbenchError('primbench measured nothing.', ExitCode.failed);
  for (const file of [files.cub, files.torch]) await rm(file, { force: true });

  const { specializations, context } = (await readRun(files.ours)).result;
  const { size, seed, hot, stream } = context.settings;
  const sized = context.general.gpu.is_software || words.some((word) => /^--size(=|$)/.test(word));
  const method = stream === 'packed' ? ['--packed'] : hot ? ['--hot'] : [];
  const flags = ['--stdin', '--seed', `${seed}`, ...(sized ? ['--size', `${size}`] : []), ...method];
  if (words.includes('--quick')) flags.push('--row-ms', '10');
  let passed = true;
  for (const name of ['cub', 'torch'] as const) {
    const isOwn = ({ meta }: Row): boolean =>
      Boolean(familyOf(meta)) && (familyOf(meta) === OF_TORCH) === (name === 'torch');
    const ids = specializations.filter(isOwn).map(({ id }) => id);
    const command = ids.length > 0 && (await peers?.[name]());
    if (!command) continue;
    const [program, ...leading] = command;
    const theirs = await run(program, [...leading, ...flags], { input: ids.join('\n'), stderr: 2 }, [0, 1]);
    // A program that crashed has said why, and left no result.
    if (theirs.stdout) await writeFile(files[name], `${theirs.stdout}\n`);
    passed &&= theirs.ok;
  }
  return passed;
}
