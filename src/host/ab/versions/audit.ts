import { transformSync } from 'esbuild';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import { packageRoot } from '../../discovery/manifest.js';
import { isInstalled, isWithin, moved, packageOf } from '../../discovery/paths.js';
import { filesReadBy } from '../../discovery/reads.js';
import type { Snapshot } from '../../discovery/snapshot.js';
import { differencesOf } from './dependencies.js';
import type { Copy } from './repository.js';

/** BASE and NEW are the same code, though the user's edit may well be in it. */
export class NothingCompared extends UsageError {}

const LFS_POINTER = 'version https://git-lfs.github.com/spec/';
const build = join(realpathSync(packageRoot), 'dist');

/** The runner reads its own modules and the system's sensors meanwhile. */
export const filesRead = (snapshots: readonly Snapshot[]): string[] =>
  filesReadBy(snapshots.map(({ source }) => source)).filter(
    (file) => !isWithin(build, file) && !/^\/(proc|sys)\//.test(file),
  );

/** Equal for files that differ only in comments and layout. */
function digestOf(file: string): string {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.of();
  let code: string | Buffer = bytes;
  try {
    const options = { loader: 'ts', minifyWhitespace: true, legalComments: 'none' } as const;
    if (/\.[cm]?[jt]s$/.test(file)) code = transformSync(bytes.toString(), options).code;
  } catch {
    // It is compared as it is.
  }
  return createHash('sha256').update(code).digest('hex');
}

const isPointer = (file: string): boolean =>
  existsSync(file) && statSync(file).size < 1024 && readFileSync(file, 'utf8').startsWith(LFS_POINTER);

/** Finds out whether what BASE has run is the revision's own. */
export class Audit {
  /** Of the files that BASE imports from the working tree, as they were when it was bundled. */
  readonly #digests: Map<string, string>;

  constructor(
    private readonly revision: string,
    private readonly copies: readonly Copy[],
    private readonly base: readonly Snapshot[],
  ) {
    const imported = base.flatMap(({ files }) => files);
    this.#refuseWanting(imported);
    this.#digests = new Map(this.#borrowed(imported).map((file) => [file, digestOf(file)]));
  }

  /** After measuring, when the files that either side reads are known. Gives notes, or throws. */
  review(next: readonly Snapshot[]): string[] {
    const { revision, base } = this;
    const [before, after] = [this.#filesOf(base), this.#filesOf(next)];
    this.#refuseWanting(before);
    this.#refuseOtherVersions();
    const borrowed = this.#borrowed(before);
    if (borrowed.length > 0 && this.#isSameCode(before, after)) {
      const names = borrowed.slice(0, 5).map((file) => relative('.', file));
      throw new NothingCompared(
        `Nothing was compared: BASE and NEW are the same code. ${revision} does not have ${names.join(', ')}, ` +
          'so BASE took that from the working tree. Import the sources that it is made from, commit it, or build ' +
          'the earlier version in a folder of its own and name that with --base PATH.',
      );
    }
    return borrowed.map((file) => {
      const verb = this.#digests.has(file) ? 'imports' : 'reads';
      return `BASE ${verb} ${relative('.', file)} as it stands, because ${revision} does not have it. A change in it does not show.`;
    });
  }

  #copyOf(file: string): Copy | undefined {
    return this.copies.find(({ copy }) => isWithin(copy, file));
  }

  #filesOf(snapshots: readonly Snapshot[]): string[] {
    const bundles = snapshots.map(({ source }) => source.path);
    const isOfRepository = (file: string): boolean =>
      !bundles.includes(file) && this.copies.some(({ root, copy }) => isWithin(root, file) || isWithin(copy, file));
    const all = [...snapshots.flatMap(({ files }) => files), ...filesRead(snapshots).filter(isOfRepository)];
    return [...new Set(all)].filter((file) => !isInstalled(file));
  }

  #borrowed(files: readonly string[]): string[] {
    return [...new Set(files)].filter((file) => !isInstalled(file) && !this.#copyOf(file));
  }

  #isSameCode(before: readonly string[], after: readonly string[]): boolean {
    if (before.length !== after.length || this.copies.some(({ installs }) => installs)) return false;
    return before.every((file) => {
      const checkout = this.#copyOf(file);
      const working = checkout ? moved(file, checkout.copy, checkout.root) : file;
      if (!after.includes(working)) return false;
      if (!checkout) return !this.#digests.has(file) || this.#digests.get(file) === digestOf(file);
      return readFileSync(file).equals(readFileSync(working)) || digestOf(file) === digestOf(working);
    });
  }

  /** Files that the revision has, but git could not give as they should be. */
  #refuseWanting(files: readonly string[]): void {
    for (const { copy, gaps } of this.copies) {
      const gap = gaps.find(({ folders }) => folders.some((folder) => files.some((file) => isWithin(folder, file))));
      if (gap) throw new UsageError(gap.problem);
      const pointer = files.find((file) => isWithin(copy, file) && isPointer(file));
      if (!pointer) continue;
      throw new UsageError(
        `Git LFS gave only a pointer for ${this.revision}:${relative(copy, pointer)}. ` +
          'Run "git lfs install", and unset GIT_LFS_SKIP_SMUDGE.',
      );
    }
  }

  /** A package may be found by a path and not by an import, or be replaced during a watch. */
  #refuseOtherVersions(): void {
    const read = filesRead(this.base).filter(isInstalled);
    for (const checkout of this.copies) {
      const { root, installs = {} } = checkout;
      const byPath = read
        .filter((file) => isWithin(root, file) && !Object.values(installs).some((tree) => isWithin(tree, file)))
        .map((file) => ({
          name: packageOf(file) ?? '',
          from: file.slice(0, file.indexOf('node_modules', root.length)),
        }));
      const imported = differencesOf(
        checkout,
        this.base.flatMap(({ packages }) => packages),
      );
      const [late] = imported.filter(({ project }) => !installs[project]);
      if (late) throw new UsageError(`${late.changed.join(', ')} changed after BASE was read. Start ab again.`);
      const [changed] = differencesOf(checkout, byPath).map((difference) => difference.changed.join(', '));
      if (!changed) continue;
      throw new UsageError(
        `BASE has another version of ${changed}, but finds the installed one by a path. ` +
          'Import its files in both versions, or use "primbench run" in a checkout of each, and "primbench compare".',
      );
    }
  }
}
