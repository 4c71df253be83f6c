import { stringify } from 'csv-stringify/sync';
import { UsageError } from '../../base/errors.js';
import { groupBy } from '../../base/group-by.js';
import { type Outcome, outcomesOf, type Row, type Run } from '../../results/model.js';
import { compareText, inNumericOrder, isInFull, valueText } from '../../results/names.js';
import { safeLines } from './text.js';

type Cell = string | number | undefined;
type Column = [header: string, cell: (outcome: Outcome, run: Run) => Cell];

const figure = (header: string, cell: (row: Row) => Cell): Column => [
  header,
  (outcome) => (outcome.kind === 'row' ? cell(outcome) : undefined),
];

// AMD's primbench writes booleans as 0 and 1.
const AMD_COLUMNS: readonly Column[] = [
  figure('index', (row) => row.index),
  ['name', ({ name }) => name],
  figure('bytes_per_second', (row) => row.bytes_per_second),
  figure('gib_per_second', (row) => row.bytes_per_second / 2 ** 30),
  figure('items_per_second', (row) => row.items_per_second),
  figure('noise_timeout', (row) => Number(row.noise_timeout)),
  figure('noise_percent', (row) => row.noise_percent),
];

const COLUMNS: readonly Column[] = [
  ...AMD_COLUMNS,
  ['id', ({ id }) => id],
  ['status', ({ kind }, { result }) => (kind !== 'row' ? kind : result.context.settings.dry ? 'dry' : 'measured')],
  figure('verified', (row) => Number(row.verified)),
  figure('time_ns', (row) => row.time_ns.median),
  figure('percent_of_copy', (row) => row.percent_of_copy || undefined),
  figure('items', (row) => row.items),
  figure('bytes_read', (row) => row.bytes_read),
  figure('bytes_written', (row) => row.bytes_written),
  figure('size', (row) => row.size),
  figure('stream', (row) => row.stream),
  figure('timer', (row) => row.timer),
  ['reason', (outcome) => (outcome.kind === 'row' ? undefined : outcome.reason)],
  ['adapter', (_, { result }) => result.context.general.gpu.name],
  ['is_software', (_, { result }) => Number(result.context.general.gpu.is_software)],
];

// These come last, and only if some row has them.
const OPTIONAL_COLUMNS: readonly Column[] = [
  figure('throttled', (row) => row.throttled?.join(' ')),
  figure('host_only', (row) => Number(row.host_only ?? false)),
  ...(['host_ns', 'first_call_ns', 'flops', 'flops_per_second', 'percent_of_roofline'] as const).map((key) =>
    figure(key, (row) => row[key]),
  ),
];

/** `counter.rays` and `counter.rays.unit` */
function counterColumns(name: string): Column[] {
  const counter = ({ counters = {} }: Row): NonNullable<Row['counters']>[string] | undefined =>
    Object.hasOwn(counters, name) ? counters[name] : undefined;
  return [
    figure(`counter.${name}`, (row) => counter(row)?.value),
    figure(`counter.${name}.unit`, (row) => counter(row)?.unit),
  ];
}

function metaColumn(key: string): Column {
  const cell = ({ id, meta }: Outcome): Cell => {
    const value = Object.hasOwn(meta, key) ? meta[key] : undefined;
    return value === undefined || typeof value === 'number'
      ? value
      : valueText(value, typeof value === 'object' && isInFull({ id, meta }));
  };
  return [`meta.${key}`, cell];
}

function sheet(columns: readonly Column[], rows: readonly { outcome: Outcome; run: Run }[]): string {
  const records = rows.map(({ outcome, run }) => columns.map(([, cell]) => cell(outcome, run)));
  // A spreadsheet would run text that starts like a formula. A negative number is no such text.
  const asText = { quoted: true, escape_formulas: true };
  const string = (text: string): typeof asText & { value: string } => ({ value: safeLines(text), ...asText });
  return stringify([columns.map(([header]) => safeLines(header))]) + stringify(records, { cast: { string } });
}

/** A line for each row, skipped and failed ones too, and a column for each meta key. Several runs add `file`. */
export function formatCsv(runs: readonly Run[]): string {
  const rows = runs.flatMap((run) => inNumericOrder(outcomesOf(run.result)).map((outcome) => ({ outcome, run })));
  const keys = new Set(rows.flatMap(({ outcome }) => Object.keys(outcome.meta)));
  const file: Column[] = runs.length > 1 ? [['file', (_, { label }) => label]] : [];
  const counters = new Set(
    rows.flatMap(({ outcome }) => (outcome.kind === 'row' ? Object.keys(outcome.counters ?? {}) : [])),
  );
  const optional = OPTIONAL_COLUMNS.filter(([, cell]) => rows.some(({ outcome, run }) => cell(outcome, run)));
  const columns = [
    ...COLUMNS,
    ...file,
    ...[...keys].sort(compareText).map(metaColumn),
    ...optional,
    ...[...counters].sort(compareText).flatMap(counterColumns),
  ];
  return sheet(columns, rows);
}

/** What AMD's scripts read. They take no empty cell and pair by name, so a name that is empty or shared gets its algorithm. */
export function formatAmdCsv([run, ...more]: readonly Run[]): string {
  if (!run || more.length > 0) {
    throw new UsageError("AMD's CSV holds one run. Give --format amd-csv one file at a time, or merge shards first.");
  }
  const outcomes = outcomesOf(run.result);
  const namesakes = groupBy(outcomes, ({ name }) => name);
  const rows = outcomes
    .filter((outcome) => outcome.kind === 'row' && outcome.timer !== 'none')
    .map((row) => {
      const isClear = row.name !== '' && namesakes.get(row.name)?.length === 1;
      return { outcome: isClear ? row : { ...row, name: `${row.meta.algo}/${row.name}` }, run };
    });
  return sheet(AMD_COLUMNS, rows);
}
