import { groupBy } from '../../base/group-by.js';
import type { Comparison, OutputReport } from '../compare/index.js';
import { literal, type Span, type Table, table, toned } from './blocks.js';

const MOST_NAMES = 4;

const ADVICE =
  'If an output is meant to change, add --allow-change. --tolerance lets floats differ by more, and ' +
  "state.output() or a shader's %OUTPUT% names the outputs, which leaves scratch out.";

const OUTCOMES: Readonly<Record<OutputReport['state'], string>> = {
  changed: 'changed',
  same: 'unchanged',
  partly_compared: 'only partly compared',
  not_compared: 'not compared',
};

export const OUTPUT_MARKS: Readonly<Record<OutputReport['state'], string[]>> = {
  same: ['same output'],
  changed: ['output changed'],
  partly_compared: ['output partly compared'],
  not_compared: [],
};

/** The rows whose outputs were to be compared, the lost ones first. */
export function outputReports({ lost, rows }: Comparison): { id: string; isLost: boolean; outputs: OutputReport }[] {
  return [...lost, ...rows].flatMap((row) =>
    row.outputs ? { id: row.id, isLost: 'state' in row, outputs: row.outputs } : [],
  );
}

function listed(names: readonly string[]): string {
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
  return names.slice(0, MOST_NAMES).join(', ') + more;
}

/** What there is to say of a report, in sentences. The reason of a lost row is its first difference. */
export function outputRemarks({ reason, differences, left_out, reordered }: OutputReport, isLost: boolean): string[] {
  const untold = differences.slice(MOST_NAMES).map(({ resource }) => resource);
  return [
    ...(reason ? [`Nothing was compared. ${reason}`] : []),
    ...differences.slice(isLost ? 1 : 0, MOST_NAMES).map(({ message }) => message),
    ...(untold.length > 0 ? [`Also different: ${listed(untold)}.`] : []),
    ...[...groupBy(left_out, (each) => each.reason)].map(
      ([why, all]) => `Left out, as ${why}: ${listed(all.map(({ resource }) => resource))}.`,
    ),
    ...(reordered.length > 0 ? [`The same items in another order: ${listed(reordered)}.`] : []),
  ];
}

/** A remark that holds for several rows is made once. */
export function outputTable(comparison: Comparison): Table {
  const remarks = outputReports(comparison).flatMap(({ id, isLost, outputs }) => {
    const saved = outputs.differences.flatMap(({ pictures }) =>
      pictures ? `Saved ${pictures.base}, ${pictures.new} and ${pictures.difference}` : [],
    );
    return [...outputRemarks(outputs, isLost), ...saved].map((text) => ({ id, text }));
  });
  const rows = [...groupBy(remarks, ({ text }) => text)].map(([text, [first, ...others]]) => [
    literal(first?.id + (others.length > 0 ? ` and ${others.length} more` : '')),
    literal(text),
  ]);
  return table(['Row', 'Output'], rows);
}

export const outputAdvice = ({ lost }: Comparison): string[] => (lost.some(({ outputs }) => outputs) ? [ADVICE] : []);

/** For the last line, so that nobody takes a pass for more than it is. */
export function outputOutcome(comparison: Comparison): Span[] {
  const states = outputReports(comparison).map(({ outputs }) => outputs.state);
  const tally = Object.entries(OUTCOMES).flatMap(([state, words]) => {
    const amount = states.filter((each) => each === state).length;
    return amount > 0 ? `${amount} ${words}` : [];
  });
  const text = ` Outputs: ${tally.join(', ')}.`;
  return states.length === 0 ? [] : [states.every((state) => state === 'same') ? text : toned('warning', text)];
}
