import { sum } from 'simple-statistics';
import type { Row } from '../../results/model.js';
import { formatPercent, formatSize, formatTime } from './numbers.js';
import type { ProfileLine } from './page/data.js';
import { count } from './text.js';

/** A share is of the sum of the profile's times, so the shares add up to 100% whatever else the row's time holds. */
function withShares({ passes = [] }: Row, lines: readonly Omit<ProfileLine, 'percent'>[]): ProfileLine[] {
  const total = sum(passes.map(({ time_ns }) => time_ns)) || 1;
  return lines.map((line) => ({ ...line, percent: (100 * line.ns) / total }));
}

export function passLines(row: Row): ProfileLine[] {
  return withShares(row, row.passes?.map(({ label, time_ns }) => ({ label, ns: time_ns })) ?? []);
}

function launchText({ workgroups, indirect, draws }: NonNullable<Row['kernels']>[number]): string {
  const parts = [workgroups?.toLocaleString('en'), indirect && `${indirect} indirect`, draws && count(draws, 'draw')];
  return parts.filter(Boolean).join(' + ');
}

/** The kernels, the copies and the clears, dearest first. */
export function kernelLines(row: Row): ProfileLine[] {
  const { kernels = [], transfers = [] } = row;
  const lines = [
    ...kernels.map((kernel) => ({
      label: kernel.label,
      ns: kernel.time_ns,
      calls: kernel.calls,
      workgroups: launchText(kernel),
      compileNs: kernel.compile_ns || undefined,
    })),
    ...transfers.map(({ label, time_ns, calls }) => ({ label, ns: time_ns, calls })),
  ];
  return withShares(row, lines).sort((a, b) => b.ns - a.ns);
}

/** For a view with room for one list. A result may have passes and no kernels. */
export const profileLines = (row: Row): ProfileLine[] => (row.kernels ? kernelLines(row) : passLines(row));

export const PROFILE_TITLES = ['Time', 'Share', 'Calls', 'Workgroups', 'Compile'];

export function profileCells({ ns, percent, calls, workgroups = '', compileNs }: ProfileLine): string[] {
  return [
    formatTime(ns),
    formatPercent(percent),
    String(calls ?? ''),
    workgroups,
    compileNs ? formatTime(compileNs) : '',
  ];
}

/** `1 submit, 4 dispatches` */
export function commandsText({ submits, dispatches, draws }: NonNullable<Row['commands']>): string {
  const others = [
    ...(dispatches > 0 ? [`${dispatches} dispatch${dispatches === 1 ? '' : 'es'}`] : []),
    ...(draws > 0 ? [count(draws, 'draw')] : []),
  ];
  return [count(submits, 'submit'), ...others].join(', ');
}

/** `1 submit, 4 dispatches, 8 MiB of memory` */
export function workText({ commands, memory_bytes }: Row): string {
  const parts = [commands && commandsText(commands), memory_bytes && `${formatSize(memory_bytes)} of memory`];
  return parts.filter(Boolean).join(', ');
}
