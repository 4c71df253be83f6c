import { mean, median } from 'simple-statistics';
import { buildResult, type Context, type Meta, type Outcome, selectionHash } from '../../src/results/model.js';
import { idOf, nameOf } from '../../src/results/names.js';

const COPY_CEILING = 2.5e12;

export function context(ids: string[] = []): Context {
  return {
    results_version: '4.0.0',
    schema_version: 1,
    complete: true,
    general: {
      algorithm: [...new Set(ids.map((id) => id.split('/')[0]))].sort().join('+'),
      specialization_count: ids.length,
      library_build_type: 'release',
      gpu: {
        name: 'Test GPU',
        arch: 'test',
        pci_bus_id: '',
        is_software: false,
        toggles: { enabled: [], disabled: ['timestamp_quantization'] },
        copy_bytes_per_second: COPY_CEILING,
      },
      backend: { name: 'webgpu', runtime_version: '', driver_version: '1.0', compiler: { name: '', version: '' } },
      host_name: 'bench',
      date: '2026-01-02T03:04:05+00:00',
    },
    settings: {
      size: 2 ** 27,
      hot: false,
      seed: 42,
      json_out: 'results.json',
      csv_out: '',
      filter: '',
      dry: false,
      min_gpu_ms_per_batch: 10,
      min_secs: 1,
      noise_timeout_secs: 10,
      batch_window_size: 10,
      noise_tolerance_percent: 1,
      min_gpu_temp: 50,
      max_gpu_temp: 60,
      max_warming_secs: 60,
      max_cooling_secs: 60,
      output_batches: false,
      spaces_per_indent: 2,
      stream_blocking_timeout_secs: 10,
      skip_header: false,
      stream: 'queued',
      filters: [],
      excludes: [],
      axes: [],
    },
    flags: { sync: false },
    shard: { index: 1, count: 1, selection_hash: selectionHash(ids) },
    plugins: [{ name: 'test', version: '1.0.0', settings: {}, options: {} }],
  };
}

const identity = (meta) => {
  const full: Meta = { algo: 'scan', ...meta };
  return { id: idOf(full), name: nameOf(full), meta: full };
};

/** A measured row. `time` is its samples in nanoseconds, or the middle of ten steady ones. */
export function row(meta, time: number | number[] = 100_000, changes = {}): Outcome {
  const samples = Array.isArray(time) ? time : Array.from({ length: 10 }, (_, at) => time * (at % 2 ? 1.001 : 0.999));
  const items = (changes as { items?: number }).items ?? 2 ** 24;
  const rate = (items / median(samples)) * 1e9;
  return {
    kind: 'row',
    index: 0,
    ...identity(meta),
    bytes_per_second: rate * 8,
    items_per_second: rate,
    bytes_per_item: 8,
    items,
    noise_timeout: false,
    noise_percent: 0.1,
    elapsed_secs: { host: 1, gpu: 0.5 },
    calls: { kernel_calls_per_batch: 8, ms_per_batch: 11, batches: samples.length, kernel_calls: 8 * samples.length },
    plugin: 'test',
    size: 2 ** 27,
    stream: 'queued',
    timer: 'timestamp',
    verified: true,
    bytes_read: items * 4,
    bytes_written: items * 4,
    percent_of_copy: (rate * 800) / COPY_CEILING,
    time_ns: { median: median(samples), mean: mean(samples), min: Math.min(...samples), max: Math.max(...samples) },
    samples_ns: samples,
    ...changes,
  };
}

export const skipped = (meta, reason = 'needs 32 GiB'): Outcome => ({ kind: 'skipped', ...identity(meta), reason });
export const failed = (meta, reason = 'wrong at index 3'): Outcome => ({ kind: 'failed', ...identity(meta), reason });

/** A complete result; `edit` may change its context. */
export function result(outcomes: Outcome[], edit?: (context: Context) => unknown) {
  const made = context(outcomes.map(({ id }) => id));
  edit?.(made);
  return buildResult(made, outcomes, 2);
}

export function run(label: string, ...rest: Parameters<typeof result>) {
  return { label, result: result(...rest) };
}

/** A result in the layout of AMD's primbench, with a row for each `[meta, items per second, noise]`. */
export function amdFile(rows: [object, number, number?][]) {
  const added = ['stream', 'filters', 'excludes', 'axes', 'skip_header'];
  return {
    context: {
      results_version: '4.0.0',
      general: {
        algorithm: 'scan',
        specialization_count: rows.length,
        library_build_type: 'release',
        gpu: { name: 'Some Radeon', arch: 'gfx1100', pci_bus_id: '0000:03:00.0' },
        backend: {
          name: 'hip',
          runtime_version: '7.0',
          driver_version: '7.0',
          compiler: { name: 'clang', version: '20' },
        },
        host_name: 'lab',
        date: '2026-03-04T05:06:07-08:00',
      },
      settings: Object.fromEntries(Object.entries(context().settings).filter(([key]) => !added.includes(key))),
      flags: { sync: false },
    },
    specializations: rows.map(([meta, rate, noise = 0.05], index) => ({
      index,
      name: identity(meta).name,
      bytes_per_second: rate * 4,
      items_per_second: rate,
      bytes_per_item: 4,
      items: 1e8,
      noise_timeout: false,
      noise_percent: noise,
      meta: { algo: 'scan', lvl: 'device', cfg: 'default', ...meta },
      elapsed_secs: { host: 1, gpu: 0.5 },
      calls: { kernel_calls_per_batch: 16, ms_per_batch: 12, batches: 40, kernel_calls: 640 },
    })),
    summary: { noise_timeouts: 0, elapsed_secs: { host: 3, gpu: 1 } },
  };
}

/** Text that is markup, code or a command somewhere. */
export const HOSTILE = [
  '</script><script>window.hacked = 1</script>',
  '<img src=x onerror="window.hacked = 1"><!--',
  '=HYPERLINK("x","y"), "quoted"',
  'a | b \\| `c` **d** @someone',
  'line\nbreak \u001b[31m \u009b2J \u202e',
  '日本語 עברית $& ${x}',
];

/** The run of a commit, on a day of one month. */
export function runOf(
  commit: string | undefined,
  day: number,
  outcomes: Outcome[],
  edit?: (context: Context) => unknown,
) {
  return run(`${day}.json`, outcomes, (made) => {
    Object.assign(made.general, { commit_hash: commit, date: `2026-03-${String(day).padStart(2, '0')}T12:00:00Z` });
    edit?.(made);
  });
}

/** A row with one pass. Each key is a kernel's name and a letter for its hash, and each value its microseconds. */
export function profiled(times, meta = {}) {
  const shaders = Object.keys(times).map((key) => ({
    label: key + key.at(-1).repeat(5),
    shader: key.at(-1).repeat(16),
    calls: 1,
  }));
  const dispatches = Object.values(times).map((us, at) => ({ label: shaders[at].label, time_ns: 1000 * us }));
  const time_ns = dispatches.reduce((total, each) => total + each.time_ns, 0);
  const kernels = shaders.map((each, at) => ({ ...each, ...dispatches[at], compile_ns: 3e6, workgroups: 64 }));
  return row(meta, time_ns, {
    memory_bytes: 2 ** 20,
    commands: { submits: 1, dispatches: shaders.length, draws: 0 },
    commands_hash: Object.keys(times).join(),
    shaders,
    kernels: kernels.sort((a, b) => b.time_ns - a.time_ns),
    passes: [{ label: 'main', time_ns, dispatches }],
  });
}
