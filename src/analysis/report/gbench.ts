import { UsageError } from '../../base/errors.js';
import type { Row, Run } from '../../results/model.js';
import { caveatsOf, marksOf } from './describe.js';
import { toJson } from './to-json.js';

const RESERVED = /^(label|flops_per_second|(per_)?family_\w+|aggregate_\w+|error_\w+|skip\w+|big_o|rms)$/;

function benchmarkOf(row: Row, isSoftware: boolean): object {
  const label = [...marksOf(row), ...(isSoftware ? ['software adapter'] : [])].join(', ');
  const entry = {
    name: row.id,
    run_name: row.id,
    run_type: 'iteration',
    repetitions: 1,
    repetition_index: 0,
    threads: 1,
    iterations: row.calls.kernel_calls,
    // Readers need both times, and some look only at `cpu_time`.
    real_time: row.time_ns.median,
    cpu_time: row.time_ns.median,
    time_unit: 'ns',
    bytes_per_second: row.bytes_per_second,
    items_per_second: row.items_per_second,
    ...(row.flops_per_second && { flops_per_second: row.flops_per_second }),
    ...(label && { label }),
  };
  // Its counters are keys of the entry, and must not take the place of one that readers know.
  const counters = Object.entries(row.counters ?? {}).map(([name, { value }]) => [
    name in entry || RESERVED.test(name) ? `counter.${name}` : name,
    value,
  ]);
  return { ...entry, ...Object.fromEntries(counters) };
}

function refuseUnfit(runs: readonly Run[]): void {
  const owners = new Map<string, string>();
  for (const { label, result } of runs) {
    if (result.context.settings.dry)
      throw new UsageError(`${label} is a dry run, and gbench has no place for zero times.`);
    for (const { id } of result.specializations) {
      if (owners.has(id)) {
        throw new UsageError(
          `${owners.get(id)} and ${label} both hold "${id}", but gbench takes a name once. Export each by itself.`,
        );
      }
      owners.set(id, label);
    }
  }
}

/** Google Benchmark's JSON: an entry for each measured row, named by its id, in nanoseconds. */
export function formatGbench(runs: readonly Run[]): string {
  refuseUnfit(runs);
  const general = runs[0]?.result.context.general;
  const context = {
    date: general?.date,
    host_name: general?.host_name,
    executable: 'primbench',
    caches: [],
    library_build_type: general?.library_build_type,
    adapter: [...new Set(runs.map(({ result }) => result.context.general.gpu.name))].join(', '),
    notes: [...new Set(runs.flatMap(({ result }) => caveatsOf(result)))].join(' '),
  };
  const benchmarks = runs.flatMap(({ result }) =>
    result.specializations
      .filter((row) => row.time_ns.median > 0)
      .map((row) => benchmarkOf(row, result.context.general.gpu.is_software)),
  );
  return toJson({ context, benchmarks }, 2);
}
