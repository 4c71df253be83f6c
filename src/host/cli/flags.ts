import { Flags, type Interfaces } from '@oclif/core';
import { MiB } from '../../base/units.js';
import { flagOf, type Setting } from '../../plan/setting.js';
import { COMMAND_SETTINGS, SETTINGS } from '../../plan/settings-table.js';

interface FlagGroup {
  value(helpValue: string, summary: string): Interfaces.OptionFlag<string | undefined>;
  values(helpValue: string, summary: string, char?: 'a'): Interfaces.OptionFlag<string[] | undefined>;
  toggle(summary: string): Interfaces.BooleanFlag<boolean>;
}

// Values stay text here and are checked in read-flags.ts, where a message can name the flag and what it takes.
const group = (helpGroup: string): FlagGroup => ({
  value: (helpValue, summary) => Flags.string({ helpGroup, helpValue, summary }),
  values: (helpValue, summary, char) =>
    Flags.string({ helpGroup, helpValue, summary, char, multiple: true, multipleNonGreedy: true }),
  toggle: (summary) => Flags.boolean({ helpGroup, summary, allowNo: true }),
});
const [selecting, where, measuring, output] = [
  group('SELECTING'),
  group('RUNTIME'),
  group('MEASURING'),
  group('OUTPUT'),
];

/** The flags that the table of settings gives for a group. Its type names none, because the table reads them too. */
function settingFlags(wanted: NonNullable<Setting['flag']>['group'], { value, toggle }: FlagGroup): object {
  const flags = Object.entries<Setting>({ ...SETTINGS, ...COMMAND_SETTINGS }).flatMap(([name, setting]) => {
    const { flag } = setting;
    if (!flag || flag.group !== wanted) return [];
    const shown = flag.defaultText ?? (typeof setting.default === 'number' ? setting.default : undefined);
    const summary = shown === undefined ? flag.help : `${flag.help} Default: ${shown}.`;
    return [[flagOf(name), flag.value ? value(flag.value, summary) : toggle(summary)] as const];
  });
  return Object.fromEntries(flags);
}

export const selectionFlags = {
  filter: selecting.values('<regex>', 'Keep the rows whose name or id matches. A row must match every filter.'),
  exclude: selecting.values('<regex>', 'Drop the rows whose name or id matches.'),
  algo: selecting.values('<name>', 'Keep whole algorithms.'),
  axis: selecting.values(
    '<name>=<values>',
    'Narrow a type axis or replace another: type=i32, n=[1,5], n=[2:8:2], n[pow2]=[20:24].',
    'a',
  ),
  size: selecting.value(
    '<size>',
    `Input size: 64MiB, 2^26, [1MiB,4MiB] or [pow2]=[20:28:2]. Default: ${SETTINGS.size.default / MiB}MiB.`,
  ),
  set: selecting.values('[<plugin>.]<name>=<value>', 'Set an option of a plugin. "list --options" shows them.'),
};

export const shardFlag = selecting.value('<k>/<n>', 'Take the k-th of n even parts, counting from 1.');

export const runtimeFlags = {
  runtime: where.value(
    'node|chrome|firefox|deno|remote',
    'Where to measure. "remote" is any browser that opens a link. Default: node, or chrome for a page and its captures.',
  ),
  'runtime-path': where.value('<path>', 'The program of chrome, firefox or deno, if it is not on the PATH.'),
  listen: where.value('<address>[:<port>]', 'Where "remote" listens. All but the default, 127.0.0.1, get HTTPS.'),
  cert: where.value('<path>', 'A certificate for "remote", in PEM. Default: a self-signed one.'),
  key: where.value('<path>', 'The key of --cert.'),
  limits: where.value(
    'adapter|default',
    'The limits of the device. "default" is what a page gets without asking. Default: adapter.',
  ),
  without: where.values('<feature>', 'Leave a feature out of the device, such as subgroups.'),
  toggle: where.values('[no-]<name>', 'Set or clear a toggle of Dawn, such as allow_unsafe_apis. For node and chrome.'),
};

export const measuringFlags = {
  ...runtimeFlags,
  adapter: measuring.value('<text>', 'Part of the name of an adapter, "hardware" or "software".'),
  ...settingFlags(undefined, measuring),
  stack: measuring.toggle('Show the whole stack of an error that a plugin throws.'),
  sync: measuring.toggle('The same as --stream sync.'),
};

export const runFlags = {
  ...selectionFlags,
  shard: shardFlag,
  ...measuringFlags,
  ...settingFlags('runOnly', measuring),
  ...settingFlags('output', output),
  json: output.toggle('Print the result as JSON, and write no file unless --json-out names one.'),
  ndjson: output.toggle('Print each row as a line of JSON when it ends, and write no file unless one is named.'),
  resume: output.toggle('Keep the rows that the result file already has, and measure the others.'),
};
