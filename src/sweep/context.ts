import type { OptionValue } from '../api/plugin.js';
import { maskUrls } from '../base/mask-secrets.js';
import { PRIMBENCH_VERSION } from '../base/package.js';
import type { Plan, PlannedPlugin } from '../plan/plan.js';
import { columnOf, recordOf } from '../plan/setting.js';
import { COMMAND_SETTINGS, SETTINGS } from '../plan/settings-table.js';
import { type CommandSettings, type GivenSettings, resolveSettings, type Settings } from '../plan/settings.js';
import { ceilingSettings } from '../protocol/ceiling.js';
import type { Machine } from '../protocol/machine.js';
import {
  archOf,
  type Context,
  type MeasuringSettings,
  RESULTS_VERSION,
  type Revision,
  SCHEMA_VERSION,
} from '../results/model.js';

export interface ContextParts {
  readonly plan: Plan;
  readonly given: GivenSettings;
  readonly machine: Machine;
  readonly ceiling: number;
  readonly revision?: Revision;
  readonly command?: Partial<CommandSettings>;
}

/** The `context` of a run that is starting. */
export function contextOf(parts: ContextParts): Context {
  const { plan, given, machine, command } = parts;
  const { filters = [], excludes = [], axes = [], algos = [], sizes = [] } = plan.selection;
  const settings = resolveSettings(given, {}, machine);
  const options = Object.fromEntries(plan.plugins.flatMap(optionEntries));
  return {
    results_version: RESULTS_VERSION,
    schema_version: SCHEMA_VERSION,
    complete: false,
    general: generalOf(parts),
    settings: {
      ...measuringSettings(settings, sizes),
      ...recordOf(COMMAND_SETTINGS, { ...columnOf(COMMAND_SETTINGS, 'default'), ...command }, ['run']),
      filter: filters[0] ?? '',
      filters,
      excludes,
      axes,
      algos,
      ...recordOf(SETTINGS, settings, ['run']),
    } as Context['settings'],
    ...(Object.keys(options).length > 0 && { custom_settings: options }),
    flags: { sync: settings.stream === 'sync' },
    shard: { ...plan.shard, selection_hash: plan.selectionHash },
    plugins: plan.plugins.map((plugin) => ({
      name: plugin.name,
      version: plugin.version,
      settings: measuringSettings(resolveSettings(given, plugin.settings, machine), sizes),
      options: Object.fromEntries(optionEntries(plugin)),
    })),
    ...(plan.failures.length > 0 && { failed_plugins: [...plan.failures] }),
  };
}

function optionEntries({ options }: PlannedPlugin): [string, Context['plugins'][number]['options'][string]][] {
  return options.map(({ name, value }) => [name, recorded(value)]);
}

/** Results are shared, and an option may be a URL with a password. */
function recorded(value: OptionValue): Context['plugins'][number]['options'][string] {
  if (typeof value === 'string') return maskUrls(value);
  return typeof value === 'object' ? value.map((item) => (typeof item === 'string' ? maskUrls(item) : item)) : value;
}

function generalOf({ plan, machine, ceiling, revision }: ContextParts): Context['general'] {
  const { thermometer, host } = machine;
  const { limits, without, toggles } = host.device;
  const arch = archOf({ name: machine.name, arch: machine.architecture });
  return {
    algorithm: [...new Set(plan.specializations.map(({ meta }) => meta.algo))].sort().join('+'),
    specialization_count: plan.specializations.length,
    library_build_type: 'release',
    gpu: {
      name: machine.name,
      arch,
      pci_bus_id: machine.pciBusId,
      vendor: machine.vendor,
      is_software: machine.isSoftware,
      toggles: { enabled: [...toggles.enabled], disabled: [...toggles.disabled] },
      ...(limits === 'default' && { limits }),
      ...(without.length > 0 && { without: [...without] }),
      copy_bytes_per_second: ceiling,
      copy_size: ceilingSettings(machine).size,
      ...(machine.form && { form: machine.form }),
    },
    runtime: { ...host.runtime },
    backend: {
      name: 'webgpu',
      runtime_version: host.webgpuVersion,
      driver_version: machine.driver,
      compiler: { name: host.compiler, version: '' },
    },
    ...(thermometer && {
      monitoring: { name: thermometer.name, version: thermometer.version },
      temperature_type: thermometer.type,
    }),
    host_name: host.name,
    date: localTime(new Date()),
    ...revision,
    primbench_version: PRIMBENCH_VERSION,
  };
}

function measuringSettings(settings: Settings, sizes: readonly number[]): MeasuringSettings {
  const { size, ...others } = recordOf(SETTINGS, settings, ['work', 'method', 'patience']) as MeasuringSettings;
  return { size: sizes[0] ?? size, ...(sizes.length > 1 && { sizes: [...sizes] }), ...others };
}

/** `2025-11-24T15:01:50+01:00` */
function localTime(date: Date): string {
  const minutes = -date.getTimezoneOffset();
  const clock = new Date(date.getTime() + minutes * 60_000).toISOString().slice(0, 19);
  return `${clock}${minutes < 0 ? '-' : '+'}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}
