import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, parse, relative } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import type { Checkout } from '../../../protocol/plugin-source.js';
import { isInstalled, isWithin, moved } from '../../discovery/paths.js';
import { isShared } from '../../discovery/shared-packages.js';
import type { PackageImport } from '../../discovery/snapshot.js';
import {
  type Chain,
  declaredPins,
  foldersUp,
  lockedPins,
  type LockFile,
  lockFilesOf,
  packageJsonOf,
  patchesOf,
  type Pins,
  projectOf,
  rangeOf,
} from './pins.js';

/** A project of BASE whose dependencies are not those that are installed. */
export interface Difference {
  /** In BASE's copy. */
  readonly project: string;
  readonly lock: LockFile | undefined;
  /** What BASE imports there. */
  readonly imports: readonly PackageImport[];
  /** Those, and the packages that they depend on. */
  readonly needed: readonly string[];
  readonly changed: readonly string[];
}

export interface Dependency {
  readonly chain: Chain;
  /** Absent if it is not installed. */
  readonly folder?: string;
}

/** An import and all that it depends on, as they are installed. The packages that the runner supplies end the search. */
export function installedFrom(from: string, name: string): Dependency[] {
  const found: Dependency[] = [];
  const visit = (start: string, chain: Chain): void => {
    const last = chain.at(-1) as string;
    const place = foldersUp(start, parse(start).root)
      .map((each) => join(each, 'node_modules', last))
      .find((each) => existsSync(each));
    const folder = place && realpathSync(place);
    if (folder && found.some((each) => each.folder === folder)) return;
    if (folder || chain.length === 1) found.push({ chain, folder });
    if (!folder || !isInstalled(folder) || isShared(last)) return;
    const { dependencies, optionalDependencies, peerDependencies } = packageJsonOf(folder);
    for (const each of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }))
      if (!isShared(each)) visit(folder, [...chain, each]);
  };
  visit(from, [name]);
  return found;
}

function notInstalled(name: string, wanted: string, version: string, file: string): UsageError {
  return new UsageError(
    `${file} asks for ${name} ${wanted}, but ${version} is installed, so NEW would not be your edit. Install the dependencies first.`,
  );
}

/** Only a plain version, or a range that starts at one, is judged. */
function isTooOld(version: string, range: string): boolean {
  const [, sign, least] = /^([~^]?)(\d+\.\d+\.\d+)$/.exec(range) ?? [];
  if (!least) return false;
  return sign ? version.localeCompare(least, 'en', { numeric: true }) < 0 : version !== least;
}

function changedIn(project: string, working: string, lock: LockFile | undefined, imports: PackageImport[]): Difference {
  const newLock = lock && lockFilesOf(working).includes(lock) ? lock : lockFilesOf(working)[0];
  const pinsOf = (folder: string, file?: LockFile): Pins => (file ? lockedPins(folder, file) : declaredPins(folder));
  const [basePins, newPins] = [pinsOf(project, lock), pinsOf(working, lock && newLock)];
  const patches = (folder: string, name: string): string =>
    patchesOf(folder, [name])
      .map((file) => readFileSync(join(folder, file), 'utf8'))
      .join();

  const [needed, changed] = [new Set<string>(), new Set<string>()];
  for (const each of imports) {
    const from = relative(project, each.from);
    for (const { chain, folder } of installedFrom(join(working, from), each.name)) {
      const name = chain.at(-1) as string;
      needed.add(name);
      const [before, after] = [basePins(from, chain), newPins(from, chain)];
      if (!before) continue;
      const version = folder && !isShared(name) ? packageJsonOf(folder).version : undefined;
      const [oldRange, range = ''] = [project, working].map((tree) => rangeOf(tree, from, name));
      const isRepinned = before.text !== after?.text;
      if (version && isRepinned && after?.version && after.version !== version && before.version === version)
        throw notInstalled(name, after.version, version, newLock as string);
      if (version && chain.length === 1 && range !== oldRange && isTooOld(version, range))
        throw notInstalled(name, range, version, 'package.json');
      // It may have been installed with --no-save, or linked.
      const isOther = version && before.version && (version !== before.version || !isInstalled(folder as string));
      if (isRepinned || isOther || patches(project, name) !== patches(working, name)) changed.add(name);
    }
  }
  return { project, lock, imports, needed: [...needed].sort(), changed: [...changed].sort() };
}

/** The projects in which these imports of BASE would not get BASE's versions from the working tree. */
export function differencesOf({ root, copy }: Checkout, all: readonly PackageImport[]): Difference[] {
  const projects = new Map<string, PackageImport[]>();
  for (const { name, from: folder } of all) {
    const from = isWithin(copy, folder) ? folder : moved(folder, root, copy);
    if (!isWithin(copy, from)) continue;
    const [tracked] = installedFrom(from, name);
    const project = tracked?.folder && isWithin(copy, tracked.folder) ? undefined : projectOf(from, copy);
    const imports = projects.get(project ?? '') ?? [];
    if (project && !imports.some((each) => each.name === name && each.from === from))
      projects.set(project, [...imports, { name, from }]);
  }
  return [...projects].flatMap(([project, imports]) => {
    const locks = lockFilesOf(project);
    const differences = (locks.length > 0 ? locks : [undefined]).map((lock) =>
      changedIn(project, moved(project, copy, root), lock, imports),
    );
    return differences.find(({ changed }) => changed.length > 0) ?? [];
  });
}
