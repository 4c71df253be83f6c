import { formatSize } from '../../analysis/report/numbers.js';
import { count, safeText } from '../../analysis/report/text.js';
import { wrapParts } from '../../analysis/report/wrap.js';
import { isUnnamed, labelOf } from '../../api/matrix.js';
import type { Plan } from '../../plan/plan.js';
import type { Machine } from '../../protocol/machine.js';
import { runtimeName } from '../../results/model.js';

const LABEL_WIDTH = 16;
const MAX_AXIS_VALUES = 24;

/** A heading, and under it labelled lists that wrap at 80 columns. */
function section(heading: string, entries: readonly (readonly [label: string, text: string])[]): string {
  const width = Math.max(LABEL_WIDTH, ...entries.map(([label]) => label.length + 4));
  const lines = entries.flatMap(([label, text]) =>
    wrapParts(safeText(text), 80 - width).map(
      (part, at) => (at === 0 ? `  ${safeText(label)}` : '').padEnd(width) + part,
    ),
  );
  return `${[safeText(heading), ...lines].join('\n')}\n`;
}

/** What `list --options` prints. */
export function describeOptions({ plugins, specializations }: Plan): string {
  const describe = ({ name, version, settings, options }: Plan['plugins'][number]): string => {
    const rows = specializations.filter(({ plugin }) => plugin === name);
    const axes = new Map<string, Set<string>>();
    for (const axis of [...new Set(rows.map((row) => row.axes))].flat()) {
      const labels = axis.values.map((value) => (isUnnamed(value) ? 'any value' : labelOf(value)));
      axes.set(axis.name, new Set([...(axes.get(axis.name) ?? []), ...labels]));
    }
    const shortened = (values: string[]): string[] =>
      values.length > MAX_AXIS_VALUES ? [...values.slice(0, 3), '…', ...values.slice(-1)] : values;
    const defaults = Object.entries(settings).map(
      ([key, value]) => `${key} ${key === 'size' ? formatSize(value) : value}`,
    );
    return section(`${`${name} ${version}`.trim()}: ${count(rows.length, 'row')}`, [
      ...[...axes].map(([axis, values]) => [`-a ${axis}`, shortened([...values]).join(', ')] as const),
      ...options.map(
        (option) =>
          [`--set ${option.name}`, `${option.description} (default: ${JSON.stringify(option.defaultValue)})`] as const,
      ),
      ...(defaults.length > 0 ? [['defaults', defaults.join(', ')] as const] : []),
    ]);
  };
  return plugins.map(describe).join('\n');
}

/** What `devices` prints of one adapter. */
export function describeMachine(machine: Machine): string {
  const { timer, limits, thermometer, memoryBytes } = machine;
  const { runtime } = machine.host;
  const size = (limit: string): string => formatSize(limits[limit] ?? 0);
  const clock = timer.kind === 'timestamp' ? `GPU timestamps in steps of ${timer.stepNs} ns` : 'wall clock';
  return section(machine.name, [
    [
      'Kind',
      machine.isSoftware ? "software: its figures are a CPU's" : ['hardware', machine.form].filter(Boolean).join(', '),
    ],
    ['Runtime', `${runtimeName(runtime)} ${runtime.version}`],
    ['Driver', [machine.vendor, machine.architecture, machine.driver].filter(Boolean).join(', ')],
    ['Timer', timer.note ? `${clock}. ${timer.note}` : clock],
    ['Temperature', thermometer ? `from ${thermometer.name}` : 'no sensor'],
    ['Throttling', machine.reportsThrottling ? 'reported by the driver' : 'not reported'],
    [
      'Memory',
      `${memoryBytes ? formatSize(memoryBytes) : 'unknown'}; a row may use ${formatSize(machine.usableMemory)}`,
    ],
    ['Buffers', `up to ${size('maxBufferSize')}, bindings up to ${size('maxStorageBufferBindingSize')}`],
    ['Workgroups', `${limits.maxComputeInvocationsPerWorkgroup} threads, ${size('maxComputeWorkgroupStorageSize')}`],
    ['Subgroups', machine.features.includes('subgroups') ? [...new Set(machine.subgroupSizes)].join(' to ') : 'none'],
    ['Features', machine.features.join(', ')],
  ]);
}

/** What `devices --json` prints of one adapter. */
export function machineRecord(machine: Machine): object {
  const { name, vendor, architecture, driver, timer, subgroupSizes, features, limits } = machine;
  return {
    name,
    vendor,
    arch: architecture,
    driver,
    is_software: machine.isSoftware,
    pci_bus_id: machine.pciBusId,
    timer: timer.kind,
    timer_step_ns: timer.stepNs,
    temperature_source: machine.thermometer?.name,
    runtime: machine.host.runtime,
    form: machine.form,
    reports_throttling: machine.reportsThrottling,
    memory_bytes: machine.memoryBytes,
    default_max_memory: machine.usableMemory,
    subgroup_min_size: subgroupSizes[0],
    subgroup_max_size: subgroupSizes[1],
    features,
    limits,
  };
}
