import type { Interfaces } from '@oclif/core';
import { UsageError } from '../../base/errors.js';
import { parseSizes } from '../../plan/parse-values.js';
import { parseShard, type Selection } from '../../plan/selection.js';
import { readFlag } from '../../plan/setting-rules.js';
import { flagOf, type Table } from '../../plan/setting.js';
import { COMMAND_SETTINGS, SETTINGS } from '../../plan/settings-table.js';
import { checkConsistency, type CommandSettings, type GivenSettings } from '../../plan/settings.js';
import type { runFlags } from './flags.js';

/** Any of the flags of `run`. Other commands have fewer. */
export type RunFlags = Partial<Interfaces.InferredFlags<typeof runFlags>>;

export function readSelection(flags: RunFlags): Selection {
  return {
    filters: flags.filter,
    excludes: flags.exclude,
    algos: flags.algo,
    axes: flags.axis,
    set: flags.set,
    sizes: flags.size === undefined ? undefined : parseSizes(flags.size),
    shard: flags.shard === undefined ? undefined : parseShard(flags.shard),
  };
}

/** The settings of a table whose flags were given. */
function readTable(table: Table, flags: RunFlags): object {
  const values = Object.entries(table).map(([name, { flag, rule }]) => {
    const typed = flagOf(name);
    return [name, flag && rule && readFlag(typed, Reflect.get(flags, typed), rule)] as const;
  });
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

export function readSettings(flags: RunFlags): GivenSettings {
  const { adapter, sync } = flags;
  if (adapter?.trim() === '') {
    throw new UsageError(`--adapter takes part of a name, "hardware" or "software", not ${JSON.stringify(adapter)}.`);
  }
  const profiling = ['trace', 'shaders'].find((name) => name in flags);
  const given: GivenSettings = {
    ...(sync !== undefined && { stream: sync ? 'sync' : 'queued' }),
    ...(profiling && { profile: true }),
    ...readTable(SETTINGS, flags),
    size: readSelection(flags).sizes?.[0],
  };
  if (sync !== undefined && sync !== (given.stream === 'sync')) {
    throw new UsageError(`--${sync ? '' : 'no-'}sync contradicts --stream ${given.stream}. Give only one of them.`);
  }
  if (profiling && !given.profile) throw new UsageError(`--${profiling} needs a profile. Leave out --no-profile.`);
  checkConsistency(given);
  return given;
}

export function readCommandSettings(flags: RunFlags): Partial<CommandSettings> {
  const given: Partial<CommandSettings> = readTable(COMMAND_SETTINGS, flags);
  return flags.json || flags.ndjson || given.dry ? given : { jsonOut: 'results.json', ...given };
}
