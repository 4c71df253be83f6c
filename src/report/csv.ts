import { stringify } from 'csv-stringify/sync';
import { type Outcome, outcomesOf, type Row, type Run } from '../results/model.js';
import { compareText, isInFull, valueText } from '../results/names.js';
import { safeLines } from './text.js';

type Cell = string | number | undefined;
type Column = [header: string, cell: (outcome: Outcome, run: Run) => Cell];

const figure = (header: string, cell: (row: Row) => Cell): Column => [
  header,
  (outcome) => (outcome.kind === 'row' ? cell(outcome) : undefined),
];

// The first seven are those of AMD's primbench, which writes booleans as 0 and 1.
const COLUMNS: readonly Column[] = [
  figure('index', (row) => row.index),
  ['name', ({ name }) => name],
  figure('bytes_per_second', (row) => row.bytes_per_second),
  figure('gib_per_second', (row) => row.bytes_per_second / 2 ** 30),
  figure('items_per_second', (row) => row.items_per_second),
  figure('noise_timeout', (row) => Number(row.noise_timeout)),
  figure('noise_percent', (row) => row.noise_percent),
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

// These come last, and only if some row has the mark.
const MARK_COLUMNS: readonly Column[] = [
  figure('throttled', (row) => row.throttled?.join(' ')),
  figure('host_only', (row) => Number(row.host_only ?? false)),
];

function metaColumn(key: string): Column {
  const cell = ({ id, meta }: Outcome): Cell => {
    const value = Object.hasOwn(meta, key) ? meta[key] : undefined;
    return value === undefined || typeof value === 'number'
      ? value
      : valueText(value, typeof value === 'object' && isInFull({ id, meta }));
  };
  return [`meta.${key}`, cell];
}

/** A line for each row, skipped and failed ones too, and a column for each meta key. Several runs add `file`. */
export function formatCsv(runs: readonly Run[]): string {
  const rows = runs.flatMap((run) => outcomesOf(run.result).map((outcome) => ({ outcome, run })));
  const keys = new Set(rows.flatMap(({ outcome }) => Object.keys(outcome.meta)));
  const file: Column[] = runs.length > 1 ? [['file', (_, { label }) => label]] : [];
  const marks = MARK_COLUMNS.filter(([, cell]) => rows.some(({ outcome, run }) => cell(outcome, run)));
  const columns = [...COLUMNS, ...file, ...[...keys].sort(compareText).map(metaColumn), ...marks];
  const records = rows.map(({ outcome, run }) => columns.map(([, cell]) => cell(outcome, run)));
  // A spreadsheet would run text that starts like a formula. A negative number is no such text.
  const asText = { quoted: true, escape_formulas: true };
  const string = (text: string): typeof asText & { value: string } => ({ value: safeLines(text), ...asText });
  return stringify([columns.map(([header]) => safeLines(header))]) + stringify(records, { cast: { string } });
}
