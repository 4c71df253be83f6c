// Generated from schemas/result.schema.json by `node scripts/schema-types.js`. Edit the schema, not this file.

/** The timing mode, as `--stream` takes it. */
export type StreamMode = 'queued' | 'sync' | 'packed' | 'captured';
/** The value of a plugin's option. */
export type OptionValue = string | number | boolean | (string | number | boolean)[];
/** Text, a number, a boolean, or an object of those. */
export type MetaValue =
  | string
  | number
  | boolean
  | {
      [k: string]: MetaValue;
    };

/** A primbench result file: the layout of AMD's primbench 4.0.0, with keys added. */
export interface Result {
  context: Context;
  /** The rows that were measured, sorted by id. */
  specializations: Row[];
  /** The rows that could not run here. */
  skipped: Unmeasured[];
  /** The rows that threw, gave a wrong output, crashed or hung. */
  failed: Unmeasured[];
  summary: Summary;
}

/** The machine and the settings of a run. */
export interface Context {
  /** Version of AMD primbench's layout, which this one extends. */
  results_version: string;
  /** Version of this schema. */
  schema_version: 1;
  /** Whether the run reached its end. False while it goes on, and after an interrupt or a crash. */
  complete: boolean;
  /** When a later run to this file's path started, in UTC. That run measured nothing, so these rows are older. */
  outdated_since?: string;
  general: General;
  settings: Settings;
  /** Plugin options by name, where AMD's scripts look for them. */
  custom_settings?: {
    [k: string]: OptionValue;
  };

  /** AMD primbench's executor flags. */
  flags: {
    /** Whether `settings.stream` is `sync`. */
    sync: boolean;
  };

  /** Which part of the selection this file holds: 1 of 1 for a whole run. */
  shard: {
    /** The part, from 1. */
    index: number;
    /** The number of parts. */
    count: number;
    /** Digest of the sorted ids of all parts together. */
    selection_hash: string;
  };

  /** The plugins that have rows in the selection. */
  plugins: PluginRecord[];
  /**
   * Plugins that failed to load or to register, and so have no rows.
   *
   * Items: A plugin that gave no rows.
   */
  failed_plugins?: {
    /** The plugin's name, or its path if it never gave one. */
    name: string;
    /** What went wrong. */
    reason: string;
  }[];
}

/** What ran, where and when. */
export interface General {
  /** The algorithms of the run, sorted and joined with `+`. */
  algorithm: string;
  /** The number of measured, skipped and failed rows once the file is complete. */
  specialization_count: number;
  /** How the measured library was built. */
  library_build_type: 'release' | 'debug';
  /** The adapter. */
  gpu: {
    /** Its model. */
    name: string;
    /** Its architecture, or its model where the driver names none. Older files may have it empty. */
    arch: string;
    /** Its PCI address, or empty. */
    pci_bus_id: string;
    /** Its vendor. */
    vendor?: string;
    /** Whether it is a software driver, so that every figure is a CPU's. */
    is_software: boolean;
    /** Dawn's toggles that were set. */
    toggles: {
      /** Toggles turned on. */
      enabled: string[];
      /** Toggles turned off. */
      disabled: string[];
    };

    /** Only under `--limits default`. */
    limits?: 'default';
    /** The features that `--without` left out. */
    without?: string[];
    /** Only for a GPU that shares the host's memory, and so has smaller defaults. */
    form?: 'integrated' | 'phone';
    /** Bytes that the copy ceiling's kernel reads. */
    copy_size?: number;
    /** The copy ceiling: bytes read plus written per second by a cold copy kernel. 0 where it was not measured. */
    copy_bytes_per_second: number;
  };

  /** The program that measured. A file without it is Node's. */
  runtime?: {
    /** As `--runtime` takes it. An `Executor` in a page gives its browser's. */
    name: string;
    /** Its version, or for `remote` the browser's. It may be empty. */
    version: string;
    /** For `remote`: the browser that opened the link, such as `safari`. */
    browser?: string;
  };

  /** The GPU API and its driver. */
  backend: {
    /** `webgpu`, except in results that came from another program. */
    name: 'webgpu' | 'hip' | 'cuda';
    /** Version of HIP. */
    hip_version?: string;
    /** Version of the runtime, or empty. */
    runtime_version: string;
    /** Version of the driver, or empty. */
    driver_version: string;
    /** The kernel compiler. */
    compiler: {
      /** Its name, or empty. */
      name: string;
      /** Its version, or empty. */
      version: string;
    };
  };

  /** The source of the temperatures, where there is one. */
  monitoring?: {
    /** Its name. */
    name: string;
    /** Its version, or empty. */
    version: string;
  };

  /** The sensor that was read. */
  temperature_type?: string;
  /** Name of the machine. A merged file joins those of its parts with `+`. */
  host_name: string;
  /** Local time at the start, as `YYYY-MM-DDTHH:MM:SS+HH:MM`. */
  date: string;
  /** Git branch of the measured code. Absent if none was checked out. */
  branch_name?: string;
  /** Commit of the git repository that holds the plugins, or else the working folder. Absent outside one, or if the rows are from several commits. */
  commit_hash?: string;
  /** Whether a tracked file differed from that commit, or a script or shader was untracked. */
  dirty?: boolean;
  /** Version of primbench. */
  primbench_version?: string;
}

/** The flags, or their defaults. A plugin's own defaults are in `plugins[].settings`. */
export interface Settings {
  /** Input size in bytes. The first one, where the run had several. */
  size: number;
  /** Whether the cache was left warm between calls. */
  hot: boolean;
  /** Seed of the input data. */
  seed: number;
  /** Time that a batch had to reach in calibration. */
  min_gpu_ms_per_batch: number;
  /** Least wall time spent measuring a row. */
  min_secs: number;
  /** Wall time after which a noisy row was ended. */
  noise_timeout_secs: number;
  /** Batches in the noise window, and the least number of batches. */
  batch_window_size: number;
  /** Noise that a row had to get below. */
  noise_tolerance_percent: number;
  /** Degrees Celsius below which the GPU is warmed, if `temperature_gate` is set. */
  min_gpu_temp: number;
  /** Degrees Celsius above which the run waits, if `temperature_gate` is set. */
  max_gpu_temp: number;
  /** Longest wait for the GPU to warm. */
  max_warming_secs: number;
  /** Longest wait for the GPU to cool. */
  max_cooling_secs: number;
  stream: StreamMode;
  /** Every input size in bytes, where the run had several. */
  sizes?: number[];
  /** Whether the temperature limits were enforced. */
  temperature_gate?: boolean;
  /** Cap on the calls in a batch. */
  max_calls_per_batch?: number;
  /** The rule that ended a row, unless it was `noise`. */
  stop?: 'noise' | 'median';
  /** Bytes written to clear the cache. */
  cache_flush_bytes?: number;
  /** Path of the JSON output, or empty. */
  json_out: string;
  /** Path of the CSV output, or empty. */
  csv_out: string;
  /** The first of `filters`, or empty. */
  filter: string;
  /** Whether nothing was run, so that every figure is zero. */
  dry: boolean;
  /** Whether rows have `batches`. */
  output_batches: boolean;
  /** Indentation of the JSON; 0 is compact. */
  spaces_per_indent: number;
  /** Recorded only: nothing blocks the stream on WebGPU. */
  stream_blocking_timeout_secs: number;
  /** Whether the terminal table's header was left out. */
  skip_header: boolean;
  /** Patterns that every row had to match. */
  filters: string[];
  /** Patterns that no row could match. */
  excludes: string[];
  /** The `--axis` values, as typed. */
  axes: string[];
  /** The `--algo` values, as typed. */
  algos?: string[];
  /** Whether the defaults were those of `--quick`. */
  quick?: boolean;
  /** False under `--no-verify`. */
  verify?: boolean;
  /** Bytes of device memory that a row could take. */
  max_memory?: number;
  /** Wall time after which a row failed. */
  timeout_secs?: number;
  /** How long the run could spend on measuring throttled rows again. */
  retry_throttled_secs?: number;
  /** Whether rows have `kernels` and `passes`. */
  profile?: boolean;
  /** Path of the trace. */
  trace?: string;
  /** Folder of the saved shaders. */
  shaders?: string;
  /** Path of the file of tuned parameters, or empty. */
  tuned?: string;
}

/** A plugin, and what its rows were measured with. */
export interface PluginRecord {
  /** Its name. */
  name: string;
  /** Version of its package, or empty. */
  version: string;
  /** Hash of its modules, its shaders and the versions of what they import. */
  fingerprint?: string;
  settings: MeasuringSettings;
  /** The values of its own options. */
  options: {
    [k: string]: OptionValue;
  };
}

/** The settings that can change a figure. */
export interface MeasuringSettings {
  /** Input size in bytes. The first one, where the run had several. */
  size?: number;
  /** Whether the cache was left warm between calls. */
  hot?: boolean;
  /** Seed of the input data. */
  seed?: number;
  /** Time that a batch had to reach in calibration. */
  min_gpu_ms_per_batch?: number;
  /** Least wall time spent measuring a row. */
  min_secs?: number;
  /** Wall time after which a noisy row was ended. */
  noise_timeout_secs?: number;
  /** Batches in the noise window, and the least number of batches. */
  batch_window_size?: number;
  /** Noise that a row had to get below. */
  noise_tolerance_percent?: number;
  /** Degrees Celsius below which the GPU is warmed, if `temperature_gate` is set. */
  min_gpu_temp?: number;
  /** Degrees Celsius above which the run waits, if `temperature_gate` is set. */
  max_gpu_temp?: number;
  /** Longest wait for the GPU to warm. */
  max_warming_secs?: number;
  /** Longest wait for the GPU to cool. */
  max_cooling_secs?: number;
  stream?: StreamMode;
  /** Every input size in bytes, where the run had several. */
  sizes?: number[];
  /** Whether the temperature limits were enforced. */
  temperature_gate?: boolean;
  /** Cap on the calls in a batch. */
  max_calls_per_batch?: number;
  /** The rule that ended a row, unless it was `noise`. */
  stop?: 'noise' | 'median';
  /** Bytes written to clear the cache. */
  cache_flush_bytes?: number;
}

/** The result of a specialization that was measured. In a dry run every figure is zero. */
export interface Row {
  /** Position in the sorted selection, from 0, counting skipped and failed rows and those of other shards. */
  index: number;
  /** The meta as text: `key: value` in key order, without `algo`, `lvl` and a default `cfg`. */
  name: string;
  /** Bytes read plus written in a call, over the median time. */
  bytes_per_second: number;
  /** Items in a call, over the median time. */
  items_per_second: number;
  /** Bytes read plus written, over the items, rounded down. */
  bytes_per_item: number;
  /** Items in a call. */
  items: number;
  /** Whether measuring ended with the noise still above the tolerance. */
  noise_timeout: boolean;
  /** Standard deviation of the last window of batches, as a percentage of their mean. */
  noise_percent: number;
  meta: Meta;
  /** Time spent, in seconds. */
  elapsed_secs: {
    /** Wall time of the measuring loop. */
    host: number;
    /** Sum of the measured batches. */
    gpu: number;
  };

  /** Temperature of the GPU, where there is a sensor. */
  gpu_temp_celsius?: {
    /** Before measuring. */
    start: number;
    /** After measuring. */
    end: number;
  };

  /** The shader clock, as probes between the batches saw it. Only on hardware with timestamps. */
  gpu_clock?: {
    /** Its median, as a percentage of the fastest seen. Below 95, the row is marked `low clock`. */
    percent_of_top: number;
    /** Batches that were thrown away because the clock had dropped. */
    repeated_batches: number;
  };

  /** The CPU's time in a call, without its waits for the GPU. */
  host_ns?: number;
  /** Wall time of the first call until the GPU was done, with whatever it compiled. */
  first_call_ns?: number;
  /** Floating-point operations in a call, where the benchmark declares them. */
  flops?: number;
  /** `flops` over the median time. */
  flops_per_second?: number;
  /** The compute ceiling: f32 operations per second of a kernel of multiply-adds. */
  flops_ceiling?: number;
  /** The greater of the row's shares of the compute ceiling and of the copy ceiling. */
  percent_of_roofline?: number;
  /** The benchmark's own figures, by name. */
  counters?: {
    /** One of them. */
    [k: string]: {
      /** For one call, or for one second if it is a rate. */
      value: number;
      /** It may be empty, and ends in `/s` for a rate. */
      unit: string;
    };
  };

  /** Present if the bytes read and written come from the sizes of a shader's bindings. */
  bytes_estimated?: true;
  /** The lengths and the threads of a shader's row, or what a capture holds, for people. */
  workload?: string;
  /** Why the check of a capture's row proved its output neither right nor wrong. */
  unverified_reason?: string;
  /** The most GPU memory that the row held at once, in buffers, textures and query sets. */
  memory_bytes?: number;
  /** The commands of one call. Absent where they go to a device of the benchmark's own. */
  commands?: {
    /** Submits to the queue. */
    submits: number;
    /** Dispatches, direct or indirect. */
    dispatches: number;
    /** Draws, with those in bundles. */
    draws: number;
  };

  /** A hash of a call's commands, with their shaders, counts and sizes, but not their data. */
  commands_hash?: string;
  /**
   * The kernels of a call, in the order of their first use.
   *
   * Items: One of them.
   */
  shaders?: {
    /** As in `kernels`. */
    label: string;
    /** As in `kernels`. */
    shader: string;
    /** Its dispatches, or its render passes, in one call. */
    calls: number;
  }[];
  /**
   * Under `--profile`: the dispatches of each pipeline, and the render passes, dearest first.
   *
   * Items: One kernel.
   */
  kernels?: {
    /** The pipeline's label, or else the debug group's, the module's or the pass's, or else the entry point, which in a capture follows its file's name. The start of `shader` follows an entry point alone, and a label that two kernels share. */
    label: string;
    /** Its dispatches, or its render passes, in one call. */
    calls: number;
    /** Their time on the GPU, together. */
    time_ns: number;
    /** The time that its pipelines take to compile. */
    compile_ns: number;
    /** A hash of its code and constants, without comments and without what only other entry points use. */
    shader: string;
    /** Those of its direct dispatches, together. */
    workgroups?: number;
    /** How many of its dispatches are indirect. */
    indirect?: number;
    /** Those of its render passes, together. */
    draws?: number;
  }[];
  /**
   * Under `--profile`: the copies of a call together, and its clears together.
   *
   * Items: One of the two.
   */
  transfers?: {
    /** Which it is. Uploads and resolves of queries are copies. */
    label: 'copies' | 'clears';
    /** How many there are. */
    calls: number;
    /** Their time on the GPU. */
    time_ns: number;
  }[];
  /**
   * Under `--profile`: the passes, copies and clears of a call, in the order of recording.
   *
   * Items: One of them.
   */
  passes?: {
    /** The pass's label, or else its entry points, or the command's name. */
    label: string;
    /** Its time on the GPU. */
    time_ns: number;
    /**
     * Those of a compute pass, in order.
     *
     * Items: One of them.
     */
    dispatches?: {
      /** Its kernel's label. */
      label: string;
      /** Its time on the GPU. */
      time_ns: number;
    }[];
  }[];
  /** Only where the timer rounds, as in a browser. The row is marked `rounded`. */
  rounding?: {
    /** The timer's step. */
    step_ns: number;
    /** The error that rounding leaves in the row's time. From 0.5 up, `noise_timeout` is set. */
    error_percent: number;
  };

  /**
   * Why the driver throttled the GPU during the row: `power`, `heat` or both. Absent if it did not, or does not say.
   *
   * @minItems 1
   */
  throttled?: ['power' | 'heat', ...('power' | 'heat')[]];
  /** How much was measured. */
  calls: {
    /** Calls in a batch. */
    kernel_calls_per_batch: number;
    /** Time of the last calibration batch. */
    ms_per_batch: number;
    /** Batches measured. */
    batches: number;
    /** Calls measured. */
    kernel_calls: number;
    /** Timings dropped because they were zero or negative. */
    discarded?: number;
  };

  /**
   * Every batch, under `--output-batches`.
   *
   * Items: One batch.
   */
  batches?: {
    /** Its time. */
    batch_ms: number;
    /** The time of each call. */
    iterations_ms: number[];
  }[];
  /** `<algo>/<name>` without `cfg`. Rows are sorted, sharded, resumed and paired by it. */
  id: string;
  /** Name of the plugin that registered it. */
  plugin: string;
  /** The input size in bytes that it was given. */
  size: number;
  stream: StreamMode;
  /** The clock: the GPU's timestamps, the host's wall clock, or none in a dry run. */
  timer: 'timestamp' | 'wall_clock' | 'none';
  /** Whether a check of the output ran and passed. */
  verified: boolean;
  /** The benchmark gave no count of items, so a call is its one item. Absent if it gave one. */
  uncounted?: boolean;
  /** The call did no GPU work, so its time is the CPU's, by the wall clock. Absent if it did any. */
  host_only?: boolean;
  /** Bytes read in a call. */
  bytes_read: number;
  /** Bytes written in a call. */
  bytes_written: number;
  /** `bytes_per_second` as a percentage of the copy ceiling; it can pass 100. 0 where there is no ceiling. */
  percent_of_copy: number;
  /** Time per call in nanoseconds, over the batches. */
  time_ns: {
    /** The median, from which the throughput comes. */
    median: number;
    /** The mean. */
    mean: number;
    /** The fastest batch. */
    min: number;
    /** The slowest batch. */
    max: number;
  };

  /** Time per call of each batch, in order. Empty in a dry run and in rows from AMD's primbench. */
  samples_ns: number[];
}

/** The types and values that name a row. Tuned parameters are in `cfg`; a run with several sizes adds `size`. */
export interface Meta {
  /** The algorithm. */
  algo: string;
  [k: string]: MetaValue | string;
}

/** A specialization that was skipped or that failed. */
export interface Unmeasured {
  /** `<algo>/<name>` without `cfg`. Rows are sorted, sharded, resumed and paired by it. */
  id: string;
  /** The meta as text: `key: value` in key order, without `algo`, `lvl` and a default `cfg`. */
  name: string;
  meta: Meta;
  /** Why it has no figures. */
  reason: string;
}

/** Totals of the run. */
export interface Summary {
  /** Rows whose `noise_timeout` is true. */
  noise_timeouts: number;
  /** When `run` last wrote the result, in UTC, as `YYYY-MM-DDTHH:MM:SSZ`. A merged file has none. */
  ended?: string;
  /** Time spent, in seconds. */
  elapsed_secs: {
    /** Wall time of the run; in a merged file, the sum over its parts. */
    host: number;
    /** Sum of the rows' measured batches. */
    gpu: number;
  };
}
