import { keyOf, type Setting } from '../../plan/setting.js';
import { SETTINGS } from '../../plan/settings-table.js';
import { type Context, deviceText, type MeasuringSettings, runtimeName } from '../../results/model.js';

/** One way in which two runs do not match. */
export interface Difference {
  readonly what: string;
  readonly a: unknown;
  readonly b: unknown;
}

// `sizes` is the list form of `size`.
const MATCHED = Object.entries<Setting>(SETTINGS)
  .filter(([, { role }]) => role === 'work' || role === 'method')
  .flatMap(([name, setting]) =>
    name === 'size' ? [name, 'sizes'] : keyOf(name, setting),
  ) as (keyof MeasuringSettings)[];

const differs = ({ a, b }: Difference): boolean => JSON.stringify(a) !== JSON.stringify(b);

function settingDifferences(a: MeasuringSettings, b: MeasuringSettings): Difference[] {
  return MATCHED.map((what) => ({ what, a: a[what], b: b[what] })).filter(differs);
}

/** Only the plugins and options that both runs have can differ: a new one changes no shared row. */
function pluginDifferences(a: Context, b: Context, reported: readonly Difference[]): Difference[] {
  return a.plugins.flatMap((plugin) => {
    const other = b.plugins.find(({ name }) => name === plugin.name);
    if (!other) return [];
    const settings = settingDifferences({ ...a.settings, ...plugin.settings }, { ...b.settings, ...other.settings })
      .filter(({ what }) => !reported.some((difference) => difference.what === what))
      .map((difference) => ({ ...difference, what: `${difference.what} of the plugin ${plugin.name}` }));
    const options = Object.entries(plugin.options)
      .filter(([name]) => Object.hasOwn(other.options, name))
      .map(([name, value]) => ({ what: `option ${plugin.name}.${name}`, a: value, b: other.options[name] }));
    return [...settings, ...options.filter(differs)];
  });
}

/**
 * How two runs differ in adapter model, runtime and measuring settings; empty if they match.
 * Paths, formatting, host, date, the driver's and the runtime's version, selection, shard and tuned parameters do not count.
 */
export function differences(a: Context, b: Context): Difference[] {
  const settings = settingDifferences(a.settings, b.settings);
  return [
    { what: 'adapter', a: a.general.gpu.name, b: b.general.gpu.name },
    { what: 'backend', a: a.general.backend.name, b: b.general.backend.name },
    { what: 'runtime', a: runtimeName(a.general.runtime), b: runtimeName(b.general.runtime) },
    { what: 'the device', a: deviceText(a.general.gpu) || undefined, b: deviceText(b.general.gpu) || undefined },
    { what: 'dry', a: a.settings.dry, b: b.settings.dry },
    ...settings,
    ...pluginDifferences(a, b, settings),
  ].filter(differs);
}

/** The plugins whose code differs, where both runs recorded it. */
export function codeDifferences(a: Context, b: Context): Difference[] {
  return a.plugins
    .map(({ name, fingerprint }) => ({
      what: `the fingerprint of the code of the plugin ${name}`,
      a: fingerprint,
      b: b.plugins.find((other) => other.name === name)?.fingerprint,
    }))
    .filter((difference) => difference.a && difference.b && differs(difference));
}

/** How two parts that are to share one file differ: `differences`, the use of tuned parameters, and plugins' versions and code. */
export function partDifferences(a: Context, b: Context): Difference[] {
  const tuned = { what: 'the use of --tuned', a: Boolean(a.settings.tuned), b: Boolean(b.settings.tuned) };
  const versions = a.plugins.flatMap(({ name, version }) =>
    b.plugins
      .filter((other) => other.name === name)
      .map((other) => ({ what: `the version of the plugin ${name}`, a: version, b: other.version })),
  );
  return [...differences(a, b), tuned, ...versions, ...codeDifferences(a, b)].filter(differs);
}

/** `hot is false in a.json but true in b.json` */
export function describeDifference({ what, a, b }: Difference, labelA: string, labelB: string): string {
  const show = (value: unknown): string => JSON.stringify(value) ?? 'not set';
  return `${what} is ${show(a)} in ${labelA} but ${show(b)} in ${labelB}`;
}

/** Each way in which two runs differ, as an indented line of a message. */
export function listDifferences(found: readonly Difference[], labelA: string, labelB: string): string {
  return found.map((difference) => `\n  ${describeDifference(difference, labelA, labelB)}`).join('');
}
