import {
  buildResult,
  type Context,
  type Outcome,
  type Result,
  type Row,
  SCHEMA_VERSION,
  selectionHash,
} from './model.js';
import { idOf, nameOf, tellApart } from './names.js';

const ROW_KEYS = [
  'index',
  'name',
  'bytes_per_second',
  'items_per_second',
  'bytes_per_item',
  'items',
  'noise_timeout',
  'noise_percent',
  'meta',
  'elapsed_secs',
  'gpu_temp_celsius',
  'calls',
  'batches',
] as const;
const GENERAL_KEYS = [
  'algorithm',
  'specialization_count',
  'library_build_type',
  'monitoring',
  'temperature_type',
  'host_name',
  'date',
  'branch_name',
  'commit_hash',
] as const;
const SETTING_KEYS = [
  'size',
  'hot',
  'seed',
  'json_out',
  'csv_out',
  'filter',
  'dry',
  'min_gpu_ms_per_batch',
  'min_secs',
  'noise_timeout_secs',
  'batch_window_size',
  'noise_tolerance_percent',
  'min_gpu_temp',
  'max_gpu_temp',
  'max_warming_secs',
  'max_cooling_secs',
  'output_batches',
  'spaces_per_indent',
  'stream_blocking_timeout_secs',
] as const;

type AmdRow = Pick<Row, (typeof ROW_KEYS)[number]> & { verified?: boolean };

/** A file that passed schemas/amd-result.schema.json: our layout, less what we added. Only the shared keys are read. */
export interface AmdResult extends Pick<Result, 'summary'> {
  context: Pick<Context, 'results_version' | 'general' | 'settings' | 'custom_settings' | 'flags'>;
  specializations: AmdRow[];
}

function pick<T extends object, K extends keyof T>(from: T, keys: readonly K[]): Pick<T, K> {
  return Object.fromEntries(keys.filter((key) => key in from).map((key) => [key, from[key]])) as Pick<T, K>;
}

function convertContext({ context }: AmdResult, ids: readonly string[]): Context {
  const { general, settings, flags } = context;
  return {
    results_version: context.results_version,
    schema_version: SCHEMA_VERSION,
    complete: true, // its JSON is valid only once the run has ended
    general: {
      ...pick(general, GENERAL_KEYS),
      gpu: {
        ...pick(general.gpu, ['name', 'arch', 'pci_bus_id']),
        is_software: false,
        toggles: { enabled: [], disabled: [] },
        copy_bytes_per_second: 0,
      },
      backend: pick(general.backend, ['name', 'hip_version', 'runtime_version', 'driver_version', 'compiler']),
    },
    settings: {
      ...pick(settings, SETTING_KEYS),
      skip_header: settings.skip_header ?? false,
      stream: flags.sync ? 'sync' : 'queued',
      filters: settings.filter ? [settings.filter] : [],
      excludes: [],
      axes: [],
    },
    ...pick(context, ['custom_settings']),
    flags,
    shard: { index: 1, count: 1, selection_hash: selectionHash(ids) },
    plugins: [{ name: general.algorithm, version: '', settings: {}, options: context.custom_settings ?? {} }],
  };
}

function convertRow(row: AmdRow, id: string, { general, settings }: Context): Outcome {
  const time = row.items_per_second > 0 ? (row.items / row.items_per_second) * 1e9 : 0;
  return {
    kind: 'row',
    ...pick(row, ROW_KEYS),
    id,
    plugin: general.algorithm,
    size: settings.size,
    stream: settings.stream,
    timer: settings.dry ? 'none' : 'timestamp',
    verified: row.verified ?? false,
    // Its files hold only the sum of the reads and the writes.
    bytes_read: row.bytes_per_item * row.items,
    bytes_written: 0,
    percent_of_copy: 0,
    time_ns: { median: time, mean: time, min: time, max: time },
    samples_ns: [],
  };
}

/** A result of AMD's primbench in our layout. */
export function fromAmd(file: AmdResult): Result {
  const rows = file.specializations;
  // The rows of a tuning build differ in `cfg` alone, so there it has to stay in the id.
  const isTuning = new Set(rows.map(({ meta }) => idOf(meta, true))).size < rows.length;
  const named = tellApart(rows, isTuning ? (meta, inFull) => `${meta.algo}/${nameOf(meta, inFull)}` : idOf);
  const context = convertContext(
    file,
    named.map(({ id }) => id),
  );
  const outcomes = named.map(({ row, id }) => convertRow(row, id, context));
  return buildResult(context, outcomes, file.summary.elapsed_secs.host);
}
