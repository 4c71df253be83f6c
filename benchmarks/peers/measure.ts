import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { execa, type Options } from 'execa';
import { ExitCode, PrimbenchError } from '../../src/base/errors.js';
import { readRun } from '../../src/files/read.js';

export const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const PLUGINS = readdirSync(inProject('plugins')).filter((name) => name !== 'support');

// stdout is kept for the figures.
export const toStderr = { stdout: 2, stderr: 2 } as const;

/** A program that exits 1 has lost rows but still gives a result. Anything worse ends the comparison. */
export async function run(
  program: string,
  args: string[],
  options: Options,
  allowed = [0],
): Promise<{ ok: boolean; stdout: string }> {
  const { exitCode, shortMessage, stdout } = await execa(program, args, { ...options, reject: false });
  if (allowed.includes(exitCode ?? -1)) return { ok: exitCode === 0, stdout: String(stdout ?? '') };
  throw new PrimbenchError(shortMessage ?? `${program} failed.`, exitCode ?? ExitCode.usage);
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

/** What Node is given to run these built-in plugins. */
export function runArguments(plugins: readonly string[]): string[] {
  return [inProject('bin/run.js'), 'run', ...plugins.map((name) => inProject(`dist/plugins/${name}/index.js`))];
}

export interface Programs {
  readonly cub: string;
  readonly luma: string;
}

/** Runs ours and luma.gl, then CUB on the rows that ours measured. Says whether every row passed. */
export async function measure(
  programs: Programs,
  files: { ours: string; cub: string },
  flags: string[],
): Promise<boolean> {
  const cubIds = (await run(programs.cub, ['--list'], { stderr: 2 })).stdout.split('\n');
  const args = runArguments(PLUGINS);
  args.push(programs.luma, ...flags, '--json-out', files.ours);
  const written = (): number | undefined => statSync(files.ours, { throwIfNoEntry: false })?.mtimeMs;
  const before = written();
  const ours = await run(process.execPath, args, toStderr, [0, 1]);
  // A file of an earlier comparison must never be paired with one of this.
  if (written() === before) throw new PrimbenchError('primbench measured nothing.', ExitCode.failed);
  await rm(files.cub, { force: true });

  const { specializations, context } = (await readRun(files.ours)).result;
  const ids = specializations.map(({ id }) => id).filter((id) => cubIds.includes(id));
  if (ids.length === 0) return ours.ok;
  const { size, seed, hot } = context.settings;
  const sized = context.general.gpu.is_software || flags.some((flag) => /^--size(=|$)/.test(flag));
  const cubFlags = ['--stdin', '--seed', `${seed}`, ...(sized ? ['--size', `${size}`] : []), ...(hot ? ['--hot'] : [])];
  const cub = await run(programs.cub, cubFlags, { input: ids.join('\n'), stderr: 2 }, [0, 1]);
  await writeFile(files.cub, `${cub.stdout}\n`);
  return ours.ok && cub.ok;
}
