import { median } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import type { ComparedFigures, ComparedKernel, ComparedRow } from '../../results/generated/comparison.js';
import { withoutHash } from '../../results/kernel-labels.js';
import type { Row } from '../../results/model.js';
import type { Pair } from './pair.js';

interface Kernel {
  readonly label: string;
  readonly shader: string;
  readonly calls: number;
  readonly time_ns?: number;
}

type Couple = readonly [base: Kernel | undefined, next: Kernel | undefined];

/** What shows two kernels to be the same one, the surest first. Some libraries put a serial number into a label. */
const LIKENESSES: readonly ((kernel: Kernel) => string)[] = [
  (kernel) => kernel.shader + withoutHash(kernel),
  (kernel) => kernel.shader + withoutHash(kernel).replace(/\d+/g, ''),
  withoutHash,
  ({ shader }) => shader,
  (kernel) => withoutHash(kernel).replace(/\d+/g, ''),
];

/** Kernels that are alike pair in the order of their first use, unless one side has more of them. */
function couplesOf(base: readonly Kernel[], next: readonly Kernel[]): Couple[] {
  const partners = new Map<Kernel, Kernel>();
  const single = new Set(base);
  for (const keyOf of LIKENESSES) {
    const candidates = groupBy([...single], keyOf);
    const waiting = next.filter((kernel) => !partners.has(kernel));
    for (const [key, alike] of groupBy(waiting, keyOf)) {
      const found = candidates.get(key);
      if (found?.length !== alike.length) continue;
      found.forEach((partner, at) => (partners.set(alike[at] as Kernel, partner), single.delete(partner)));
    }
  }
  return [
    ...next.map((kernel): Couple => [partners.get(kernel), kernel]),
    ...[...single].map((kernel): Couple => [kernel, undefined]),
  ];
}

function timedKernels({ kernels = [], transfers = [], shaders = [] }: Row): Kernel[] {
  const place = ({ label }: Kernel): number => shaders.findIndex((each) => each.label === label);
  return [
    ...kernels.toSorted((a, b) => place(a) - place(b)),
    ...transfers.map((transfer) => ({ ...transfer, shader: transfer.label })),
  ];
}

/** Those of the first repeat, with their median times over all. */
function overRepeats([first, ...others]: Pair['base']): Kernel[] {
  const kernels = timedKernels(first);
  const repeats = others.map(
    (row) => new Map(couplesOf(timedKernels(row), kernels).map(([own, kernel]) => [kernel, own?.time_ns])),
  );
  return kernels.map((kernel) => ({
    ...kernel,
    time_ns: median([kernel.time_ns ?? 0, ...repeats.flatMap((times) => times.get(kernel) ?? [])]),
  }));
}

function comparedKernel([base, next]: Couple): ComparedKernel {
  const figures = ({ label, calls, time_ns }: Kernel): ComparedKernel['base'] => ({
    label,
    calls,
    ...(time_ns !== undefined && { time_ns }),
  });
  const [before, after] = [base?.time_ns, next?.time_ns];
  return {
    label: (next ?? base)?.label ?? '',
    state: !base ? 'added' : !next ? 'removed' : base.shader === next.shader ? 'same' : 'changed',
    ...(base && { base: figures(base) }),
    ...(next && { new: figures(next) }),
    ...((before ?? after) !== undefined && { change_ns: (after ?? 0) - (before ?? 0) }),
    ...(before && after !== undefined ? { change_percent: 100 * (after / before - 1) } : {}),
  };
}

/** The kernel that has over half of all the change in the verdict's direction, and of the row's own. */
function causeOf(kernels: readonly ComparedKernel[], { verdict, base, new: next }: ComparedRow): string | undefined {
  const direction = { slower: 1, faster: -1, same: 0, unsure: 0 }[verdict];
  const changeOf = ({ change_ns = 0 }: ComparedKernel): number => Math.max(0, direction * change_ns);
  const all = kernels.reduce((total, kernel) => total + changeOf(kernel), 0);
  return kernels.find((kernel) => changeOf(kernel) > Math.max(all, Math.abs(next.time_ns - base.time_ns)) / 2)?.label;
}

/** What differs in the work of a pair, whatever the times were. */
export function kernelChanges(pair: Pair, row: ComparedRow): Pick<ComparedRow, 'same_commands' | 'kernels' | 'cause'> {
  const rows = [...pair.base, ...pair.next];
  const [base, next] = [pair.base[0], pair.next[0]];
  const same = rows.every((each) => each.commands_hash) && { same_commands: base.commands_hash === next.commands_hash };
  if (rows.every((each) => each.kernels)) {
    const size = ({ change_ns = 0 }: ComparedKernel): number => Math.abs(change_ns);
    const kernels = couplesOf(overRepeats(pair.base), overRepeats(pair.next)).map(comparedKernel);
    const cause = causeOf(kernels, row);
    return { ...same, kernels: kernels.sort((a, b) => size(b) - size(a)), ...(cause && { cause }) };
  }
  if (!base.commands || !next.commands) return {};
  const kernels = couplesOf(base.shaders ?? [], next.shaders ?? [])
    .map(comparedKernel)
    .filter((kernel) => kernel.state !== 'same' || kernel.base?.calls !== kernel.new?.calls);
  return { ...same, ...(kernels.length > 0 && { kernels }) };
}

export function workFigures(rows: Pair['base']): Pick<ComparedFigures, 'memory_bytes' | 'commands'> {
  const [bytes, { commands }] = [rows.flatMap((row) => row.memory_bytes ?? []), rows[0]];
  return { ...(bytes.length > 0 && { memory_bytes: median(bytes) }), ...(commands && { commands }) };
}
