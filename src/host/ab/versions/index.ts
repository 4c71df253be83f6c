import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { UsageError } from '../../../base/errors.js';
import { isCapturePath } from '../../../protocol/capture.js';
import { isShaderPath } from '../../../protocol/shader-file.js';
import { readCapture } from '../../discovery/capture/read.js';
import { ownTreeOf } from '../../discovery/own-tree.js';
import { isInstalled } from '../../discovery/paths.js';
import type { Snapshot } from '../../discovery/snapshot.js';
import { sourcesAt } from '../../discovery/sources.js';
import type { AbOptions } from '../options.js';
import { Audit } from './audit.js';
import { differencesOf } from './dependencies.js';
import { install, type Installer } from './install.js';
import { builtInPlaces, folderOf, type Place, placesOf, snapshotsOf } from './places.js';
import { checkOut, commitOf, type Copy, OTHER_BASES, rootOf } from './repository.js';

/** What is compared with what. */
export interface Versions {
  readonly places: readonly Place[];
  readonly labels: readonly [base: string, next: string];
  /** Absent where BASE is in the same files as NEW. */
  readonly base?: readonly Snapshot[];
  readonly notes: readonly string[];
  /** Of a BASE that comes from git. */
  readonly audit?: Audit;
  /** Spells the places in BASE's copy as git does: `HEAD:src/index.ts`. */
  readonly respell?: (text: string) => string;
}

export async function versionsOf(options: AbOptions, scratch: string, installer: Installer): Promise<Versions> {
  const { base = 'HEAD', by, tuned } = options;
  const places = placesOf(options.sources);
  if (by !== undefined) return { places, labels: [by, `other values of ${by.split('=')[0]}`], notes: [] };
  if (tuned !== undefined) return { places, labels: ['default parameters', tuned], notes: [] };
  const [captures, others] = [places.filter(isCapture), places.filter((place) => !isCapture(place))];
  if (options.base === undefined || !(await isPath(base, others))) {
    if (captures.length === 0) return atRevision(base, places, options, scratch, installer);
    if (options.base !== undefined && others.length === 0)
      throw new UsageError(
        `--base ${base}: there is no such capture. Without --base, BASE is the shaders as captured.`,
      );
    const rest = others.length > 0 ? await atRevision(base, others, options, scratch, installer) : undefined;
    return withCaptures(captures, options, scratch, rest);
  }
  const labels = [base, places.map(({ label }) => label).join(', ')] as const;
  const [only, other] = places.filter((place) => isShaderPath(place.path) || isCapture(place));
  const successorOf = (place: Place): string | undefined =>
    only && !other && isCapture(only) === isCapture(place) ? only.path : undefined;
  const earlier = placesOf(sourcesAt(base)).map((place) => ({
    ...place,
    twin: twinOf(place, others),
    successor: successorOf(place),
  }));
  // A capture that cannot be read is bad input, and not a version whose rows are lost.
  for (const place of [...captures, ...earlier.filter(isCapture)]) readCapture(folderOf(place));
  const snapshots = await snapshotsOf(earlier, scratch);
  return { places, labels, base: snapshots, notes: lentLines(snapshots) };
}

const isCapture = ({ path }: Place): boolean => isCapturePath(path);

/** BASE of a capture is its shaders as captured. git is never run in its folder, whose settings could name a program. */
async function withCaptures(
  captures: readonly Place[],
  { watch }: AbOptions,
  scratch: string,
  rest?: Versions,
): Promise<Versions> {
  const unedited = captures.filter((place) => readCapture(folderOf(place)).edited.length === 0 && !watch);
  const notes = unedited.map(({ label }) => `No shader of ${label} is edited. Edit those in its folder shaders.`);
  const earlier = captures.map((place) => ({ ...place, isAsCaptured: true }));
  return {
    labels: ['as captured', captures.map(({ label }) => label).join(', ')],
    ...rest,
    notes: [...notes, ...(rest?.notes ?? [])],
    places: [...captures, ...(rest?.places ?? [])],
    base: [...(await snapshotsOf(earlier, scratch)), ...(rest?.base ?? [])],
  };
}

const lentLines = (base: readonly Snapshot[]): string[] =>
  base
    .filter(({ borrowsLines }) => borrowsLines)
    .map(({ source }) => `BASE's ${source.label} has no lines such as %SET%, so it takes those of NEW.`);

/** Another copy of the same package or file has its own version of what is read by a relative path. */
function twinOf(base: Place, places: readonly Place[]): Place['twin'] {
  const next = places.find(
    ({ kind, path }) => kind === base.kind && (kind === 'package' || basename(path) === basename(base.path)),
  );
  return next && { root: folderOf(next), copy: folderOf(base) };
}

/** Installs BASE's own dependencies where they differ in what it imports. Gives a note for each project that has. */
async function installOwn(checkout: Copy, base: readonly Snapshot[], installer: Installer): Promise<string[]> {
  const differences = differencesOf(
    checkout,
    base.flatMap(({ packages }) => packages),
  );
  for (const difference of differences)
    checkout.installs = { ...checkout.installs, [difference.project]: await install(checkout, difference, installer) };
  return differences.map(({ changed }) => `BASE has its own version of ${changed.join(', ')}.`);
}

async function isPath(base: string, places: readonly Place[]): Promise<boolean> {
  if (!existsSync(base)) return false;
  const [folder] = places.map(folderOf).filter((each) => existsSync(each));
  if (!folder || !(await commitOf(folder, base))) return true;
  throw new UsageError(
    `--base ${base} is both a path and a revision. Write ./${base} for the one, or ${base}~0 for the other.`,
  );
}

async function atRevision(
  revision: string,
  all: readonly Place[],
  { areNamed }: AbOptions,
  scratch: string,
  installer: Installer,
): Promise<Versions> {
  const checkouts = new Map<string, Copy>();
  const [places, earlier, notes]: [Place[], Place[], string[]] = [[], [], []];
  for (const place of all) {
    const root = existsSync(place.path) && !isInstalled(place.path) ? await rootOf(folderOf(place)) : undefined;
    if (root === undefined) {
      if (areNamed)
        throw new UsageError(
          `${place.label} is in no git repository, so it has no earlier version. Commit it to one, or ${OTHER_BASES}.`,
        );
      notes.push(`The plugin ${place.label} is left out, because it is in no git repository.`);
      continue;
    }
    const checkout = checkouts.get(root) ?? (await checkOut(root, revision, scratch));
    checkouts.set(root, checkout);
    places.push(place);
    const path = join(checkout.copy, relative(root, place.path));
    if (!existsSync(place.kind === 'package' ? join(path, 'package.json') : path)) {
      notes.push(`${place.label} is new: ${revision} does not have it.`);
    } else if (place.kind !== 'built-in') earlier.push({ ...place, path, checkout });
    else if (!earlier.some(({ kind }) => kind === 'built-in')) {
      // All that there were then, so that the rows of one that is gone count as lost.
      earlier.push(...builtInPlaces(ownTreeOf(path) as string).map((each) => ({ ...each, checkout })));
    }
  }
  if (places.length === 0)
    throw new UsageError('No built-in or installed plugin is in a git repository. Name yours, as in: primbench ab .');
  if (earlier.length === 0)
    throw new UsageError(`${notes.join(' ')} Commit the version to compare with, or ${OTHER_BASES}.`);

  const copies = [...checkouts.values()];
  let base = await snapshotsOf(earlier, scratch);
  for (const copy of copies) notes.push(...(await installOwn(copy, base, installer)));
  if (copies.some(({ installs }) => installs)) base = await snapshotsOf(earlier, scratch);
  const commits = copies.map(({ commit }) => commit.slice(0, 7)).filter((commit) => !revision.startsWith(commit));
  return {
    places,
    base,
    notes: [...notes, ...lentLines(base)],
    audit: new Audit(revision, copies, base),
    labels: [commits.length > 0 ? `${revision} (${commits.join(', ')})` : revision, 'working tree'],
    respell: (text) => copies.reduce((now, { copy }) => now.replaceAll(copy + sep, () => `${revision}:`), text),
  };
}
