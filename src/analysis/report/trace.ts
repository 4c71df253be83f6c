import { sum } from 'simple-statistics';
import type { Result } from '../../results/model.js';
import { toJson } from './to-json.js';

const GAP = 0.1;

/** Perfetto multiplies by 1000 and cuts the fraction off. A nanosecond lost so would make a slice overlap the one before. */
function microseconds(ns: number): number {
  const nearest = ns / 1000;
  return nearest * 1000 < ns ? nearest * (1 + Number.EPSILON) : nearest;
}

/** The Trace Event format: the rows one after another, each as a typical call with its passes and dispatches. Times are in µs. */
export function formatTrace({ context, specializations }: Result): string {
  const events: object[] = [
    { ph: 'M', name: 'process_name', pid: 1, tid: 1, args: { name: context.general.gpu.name } },
  ];
  // Whole nanoseconds, so that no pass ends a hair after its row.
  const add = (name: string, cat: string, startNs: number, ns: number, args = {}): void =>
    void events.push({ ph: 'X', name, cat, pid: 1, tid: 1, ts: microseconds(startNs), dur: microseconds(ns), args });
  let start = 0;
  for (const { id, passes = [], time_ns, host_ns, verified, memory_bytes, commands } of specializations) {
    const lengths = passes.map(({ time_ns, dispatches = [] }) =>
      Math.max(Math.round(time_ns), sum(dispatches.map((dispatch) => Math.round(dispatch.time_ns)))),
    );
    const ns = Math.max(Math.round(time_ns.median), sum(lengths) + 2);
    add(id, 'row', start, ns, { time_ns: time_ns.median, host_ns, verified, memory_bytes, ...commands });
    let at = start;
    for (const [index, { label, dispatches = [] }] of passes.entries()) {
      add(label, 'pass', at, lengths[index] ?? 0);
      let within = at;
      for (const dispatch of dispatches) {
        add(dispatch.label, 'dispatch', within, Math.round(dispatch.time_ns));
        within += Math.round(dispatch.time_ns);
      }
      at += lengths[index] ?? 0;
    }
    start += Math.ceil(ns * (1 + GAP));
  }
  return toJson({ displayTimeUnit: 'ns', traceEvents: events }, 0);
}
