import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../../base/errors.js';
import { CAPTURE_FILE, isCapturePath } from '../../../protocol/capture.js';
import type { Origin } from '../../../protocol/plugin-source.js';
import type { PluginSource } from '../../discovery/index.js';
import { benchmarkModule, packageRoot, readManifest } from '../../discovery/manifest.js';
import { ownTreeOf } from '../../discovery/own-tree.js';
import { type Snapshot, snapshotOf } from '../../discovery/snapshot.js';

/** Where one version of a plugin is. */
export interface Place
  extends
    Pick<PluginSource, 'kind' | 'label' | 'path'>,
    Pick<Origin, 'checkout' | 'twin' | 'successor' | 'isAsCaptured'> {}

export const folderOf = ({ kind, path }: Place): string => (kind === 'package' ? path : dirname(path));

export function builtInPlaces(tree: string): Place[] {
  return readdirSync(join(tree, 'plugins'))
    .sort()
    .map((label): Place => ({ kind: 'built-in', label, path: join(tree, 'plugins', label, 'index.ts') }))
    .filter(({ path }) => existsSync(path));
}

/** A capture is the folder that was named, wherever a link in it may lead. */
function realPathOf(path: string): string {
  if (isCapturePath(path)) return join(realPathOf(dirname(path)), CAPTURE_FILE);
  return existsSync(path) ? realpathSync(path) : path;
}

/** The plugins as they stand. In primbench's own tree the built-in ones are its source, so an edit needs no build. */
export function placesOf(sources: readonly PluginSource[]): Place[] {
  const hasBuiltIn = sources.some(({ kind }) => kind === 'built-in');
  const tree = hasBuiltIn ? (ownTreeOf(process.cwd()) ?? ownTreeOf(realpathSync(packageRoot))) : undefined;
  const others = sources
    .filter(({ kind }) => !tree || kind !== 'built-in')
    .map(({ kind, label, path }) => ({ kind, label, path: realPathOf(path) }));
  return [...(tree ? builtInPlaces(tree) : []), ...others];
}

/** A package that only adds commands gives none. */
export async function snapshotsOf(places: readonly Place[], scratch: string): Promise<Snapshot[]> {
  const take = async (place: Place): Promise<Snapshot | undefined> => {
    const { kind, label, path, checkout, twin, successor, isAsCaptured } = place;
    try {
      const entry = kind === 'package' ? benchmarkModule(path, readManifest(path)) : path;
      if (entry === undefined) return undefined;
      const library = ownTreeOf(folderOf(place));
      return await snapshotOf(
        label,
        { entry, checkout, twin, successor, isAsCaptured, library, workingFolder: process.cwd() },
        scratch,
      );
    } catch (error) {
      return {
        source: { kind, label, path, problem: messageOf(error) },
        files: [join(path, 'package.json')],
        packages: [],
      };
    }
  };
  return (await Promise.all(places.map(take))).filter((snapshot) => snapshot !== undefined);
}
