import { UsageError } from '../../base/errors.js';
import {
  archOf,
  buildResult,
  type Context,
  type Outcome,
  outcomesOf,
  type Result,
  type Run,
  selectionHash,
  withSharedRevision,
} from '../../results/model.js';
import { compareText } from '../../results/names.js';
import { ageWarnings, outdatedRuns } from './age.js';
import { listDifferences, partDifferences } from './match.js';
import { sharingWarnings } from './sharing.js';

type Parts = readonly [Run, ...Run[]];

const shardOf = ({ result }: Run): Context['shard'] => result.context.shard;
const joinUnique = (names: readonly string[]): string =>
  [...new Set(names)].filter(Boolean).sort(compareText).join('+');
const uniqueByName = <T extends { name: string }>(items: readonly T[]): T[] =>
  [...new Map(items.map((item) => [item.name, item])).values()].sort((a, b) => compareText(a.name, b.name));

function refuseMismatches(parts: Parts): void {
  // Each part is held against the first one that has the same plugin, as not every part has every plugin,
  // nor every plugin a fingerprint.
  const firstWith = new Map<string, Run>();
  for (const part of parts) {
    const names = part.result.context.plugins.flatMap(({ name, fingerprint }) =>
      fingerprint ? [name, `${name}\0`] : name,
    );
    for (const other of new Set([parts[0], ...names.flatMap((name) => firstWith.get(name) ?? [])])) {
      const found = partDifferences(other.result.context, part.result.context);
      if (found.length === 0) continue;
      const list = listDifferences(found, other.label, part.label);
      throw new UsageError(
        `The parts do not match:${list}\nRun every part on one model of GPU, with the same flags and plugins.`,
      );
    }
    for (const name of names) if (!firstWith.has(name)) firstWith.set(name, part);
  }
}

function refuseForeignShards(parts: Parts): void {
  const [first] = parts;
  const { count, selection_hash } = shardOf(first);
  for (const part of parts) {
    const shard = shardOf(part);
    if (shard.count !== count) {
      const cause = `${first.label} is one of ${count} shards, but ${part.label} is one of ${shard.count}`;
      throw new UsageError(`${cause}. Give every part the same N in --shard K/N.`);
    }
    if (count > 1 && shard.selection_hash !== selection_hash) {
      const cause = `${first.label} and ${part.label} are shards of different selections (.context.shard.selection_hash)`;
      throw new UsageError(`${cause}. Give every part the same plugins, filters and axes.`);
    }
  }
}

function refuseOverlaps(parts: Parts): void {
  const owners = new Map<string, Run>();
  for (const part of parts) {
    const { index, count } = shardOf(part);
    const shard = count > 1 ? [`shard ${index}/${count}`] : [];
    for (const held of [...shard, ...outcomesOf(part.result).map(({ id }) => `the row "${id}"`)]) {
      const owner = owners.get(held);
      if (owner) throw new UsageError(`${owner.label} and ${part.label} overlap: both hold ${held}. Leave one out.`);
      owners.set(held, part);
    }
  }
}

/** What keeps the parts from making a complete run. */
function gapsIn(parts: Parts): string[] {
  const { count } = shardOf(parts[0]);
  const present = new Set(parts.map((part) => shardOf(part).index));
  const missing: string[] = [];
  for (let index = 1; index <= count && missing.length <= 50; index++) {
    if (!present.has(index)) missing.push(missing.length < 50 ? `${index}/${count}` : 'and more');
  }
  return [
    ...(missing.length > 0 ? [`Missing ${missing.length > 1 ? 'shards' : 'shard'}: ${missing.join(', ')}.`] : []),
    ...parts.filter(({ result }) => !result.context.complete).map(({ label }) => `${label} is incomplete.`),
    ...outdatedRuns(parts).map((phrase) => `${phrase}.`),
  ];
}

function mergeContexts(first: Context, contexts: readonly Context[]): Context {
  const generals = contexts.map(({ general }) => general);
  const ceilings = generals.map(({ gpu }) => gpu.copy_bytes_per_second).filter((ceiling) => ceiling > 0);
  const failedPlugins = uniqueByName(contexts.flatMap((context) => context.failed_plugins ?? []));
  const plugins = contexts.flatMap((context) => context.plugins);
  const options = Object.assign({}, ...contexts.map((context) => context.custom_settings));
  const isOneCard = generals.every(({ gpu }) => gpu.pci_bus_id === first.general.gpu.pci_bus_id);
  const outdated = contexts.find((context) => context.outdated_since)?.outdated_since;
  return {
    ...first,
    ...(outdated && { outdated_since: outdated }),
    general: {
      ...withSharedRevision(first.general, generals),
      algorithm: joinUnique(generals.flatMap(({ algorithm }) => algorithm.split('+'))),
      specialization_count: generals.reduce((sum, general) => sum + general.specialization_count, 0),
      gpu: {
        ...first.general.gpu,
        arch: archOf(first.general.gpu),
        pci_bus_id: isOneCard ? first.general.gpu.pci_bus_id : '',
        copy_bytes_per_second: ceilings.reduce((sum, ceiling) => sum + ceiling, 0) / (ceilings.length || 1),
      },
      host_name: joinUnique(generals.flatMap(({ host_name }) => host_name.split('+'))),
      date: generals.reduce((a, b) => (Date.parse(b.date) < Date.parse(a.date) ? b : a)).date,
    },
    settings: { ...first.settings, json_out: '', csv_out: '' },
    ...(Object.keys(options).length > 0 && { custom_settings: options }),
    plugins: uniqueByName([...plugins, ...plugins.filter(({ fingerprint }) => fingerprint)]),
    ...(failedPlugins.length > 0 && { failed_plugins: failedPlugins }),
  };
}

/** Whole runs over different rows make a new selection, which no part's filters or positions describe. */
function asNewSelection(merged: Result): Result {
  const outcomes = outcomesOf(merged).map((outcome, index): Outcome => ({
    ...outcome,
    ...('index' in outcome && { index }),
  }));
  const context: Context = {
    ...merged.context,
    settings: { ...merged.context.settings, filter: '', filters: [], excludes: [], axes: [], algos: [] },
    shard: { index: 1, count: 1, selection_hash: selectionHash(outcomes.map(({ id }) => id)) },
  };
  return buildResult(context, outcomes, merged.summary.elapsed_secs.host);
}

/** Joins the shards of a run, or whole runs over different rows. With `allowMissing`, gaps make it incomplete. */
export function merge(runs: readonly Run[], allowMissing = false): { result: Result; warnings: string[] } {
  const [first, ...rest] = runs.toSorted((a, b) => shardOf(a).index - shardOf(b).index);
  if (!first) throw new UsageError('Name the files to merge.');
  const parts: Parts = [first, ...rest];
  refuseMismatches(parts);
  refuseForeignShards(parts);
  refuseOverlaps(parts);
  const gaps = gapsIn(parts);
  if (gaps.length > 0 && !allowMissing) {
    const fix = 'Run what is missing (--resume finishes a file), or merge what there is with --allow-missing.';
    throw new UsageError([...gaps, fix].join('\n'));
  }

  const results = parts.map(({ result }) => result);
  const context: Context = {
    ...mergeContexts(
      first.result.context,
      results.map((result) => result.context),
    ),
    complete: gaps.length === 0,
    shard: { ...shardOf(first), index: 1, count: 1 },
  };
  const hostSecs = results.reduce((sum, { summary }) => sum + summary.elapsed_secs.host, 0);
  const merged = buildResult(context, results.flatMap(outcomesOf), hostSecs);
  const result = shardOf(first).count === 1 && rest.length > 0 ? asNewSelection(merged) : merged;
  return { result, warnings: [...gaps, ...ageWarnings(parts), ...sharingWarnings(parts)] };
}
