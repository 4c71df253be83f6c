import { createHash, randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { safeText } from '../../analysis/report/text.js';
import { UsageError } from '../../base/errors.js';
import type { KernelSource } from '../../protocol/ending.js';
import { withHash, withoutHash } from '../../results/kernel-labels.js';
import { causeOf, replaceFile, writeError } from '../files/destination.js';
import { discard, patiently } from '../files/held.js';

type Module = KernelSource['modules'][number];

const MOST_CHARACTERS = 50;
const SEAL = '// Saved by primbench, which replaces this file unless you edit it. Checksum: ';

/** One that every file system takes, and that a shell reads as a name. */
function fileNameOf(label: string): string {
  const plain = label.normalize().replace(/[^\p{L}\p{N}_-]+/gu, '_');
  const name = [...plain.replace(/^[_-]+|_+$/g, '')].slice(0, MOST_CHARACTERS).join('') || 'kernel';
  return /^(con|prn|aux|nul|(com|lpt).)$/i.test(name) ? `${name}_` : name;
}

const sealed = (text: string): string =>
  `${text}${SEAL}${createHash('sha256').update(text).digest('hex').slice(0, 16)}\n`;

/** The notes come last, so that the lines keep their numbers. */
function textOf({ code, stages }: Module): string {
  const notes = stages.map(({ entryPoint, constants }) => {
    const values = Object.entries(constants).map(([name, value]) => `, ${name} = ${value}`);
    return `// ${safeText(`Entry point ${entryPoint}${values.join('')}`)}\n`;
  });
  return sealed(`${code.trimEnd()}\n\n${[...new Set(notes)].join('')}`);
}

/** `--shaders`: saves each kernel's WGSL under its label. It replaces only what an earlier run saved, and nobody edited. */
export class ShaderFolder {
  /** The files of this run, by their names in lower case, since a file system may ignore case. */
  readonly #texts = new Map<string, string>();

  private constructor(
    readonly path: string,
    private readonly keepsEarlier: boolean,
  ) {}

  /** Tries the folder before anything is measured. A run that is resumed keeps the files of its earlier rows. */
  static async open(path: string, isResumed = false): Promise<ShaderFolder> {
    if (['', '-'].includes(path.trim())) throw new UsageError('--shaders takes the path of a folder.');
    // With its name forgotten, the flag takes the plugin that was to be run.
    const code = (await readdir(path).catch(() => [])).find((name) => /^package\.json$|\.[cm]?[jt]s$/.test(name));
    if (code)
      throw new UsageError(
        `--shaders ${path} names a folder of code, which holds ${code}. Name a new folder, such as wgsl.`,
      );
    const trial = join(path, randomUUID());
    try {
      await mkdir(path, { recursive: true });
      await writeFile(trial, '').finally(() => discard(trial));
    } catch (error) {
      throw new UsageError(`Cannot write --shaders ${path}: ${causeOf(error)}.`);
    }
    return new ShaderFolder(path, isResumed);
  }

  get count(): number {
    return this.#texts.size;
  }

  async save(kernels: readonly KernelSource[]): Promise<void> {
    for (const kernel of kernels) {
      const { label, shader, modules } = kernel;
      const name = fileNameOf(withoutHash(kernel));
      const hashed = withHash(name, shader);
      for (const [at, module] of modules.entries()) {
        const part = modules.length > 1 ? `${modules.length > 2 ? `.${at + 1}` : ''}.${module.stages[0]?.kind}` : '';
        const names = withoutHash(kernel) === label ? [name, hashed] : [hashed];
        const nameAt = (turn: number): string => `${names[turn] ?? `${hashed}-${turn + 1}`}${part}.wgsl`;
        for (let turn = 0; !(await this.#put(nameAt(turn), textOf(module))); turn++);
      }
    }
  }

  /** Says whether the file has the text, or is another's. */
  async #put(name: string, text: string): Promise<boolean> {
    const [key, path] = [name.toLowerCase(), join(this.path, name)];
    if (this.#texts.has(key)) return this.#texts.get(key) === text;
    const found = await lstat(path).catch(() => undefined);
    const earlier = found?.isFile() ? await patiently(() => readFile(path, 'utf8')).catch(() => '') : '';
    const isReplaceable = !this.keepsEarlier && earlier === sealed(earlier.slice(0, earlier.lastIndexOf(SEAL)));
    if (found && earlier !== text && !isReplaceable) return false;
    if (earlier !== text)
      await patiently(() => replaceFile(path, text)).catch((error: unknown) => Promise.reject(writeError(path, error)));
    this.#texts.set(key, text);
    return true;
  }
}
