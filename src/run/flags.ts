import { Flags, type Interfaces } from '@oclif/core';
import { STREAM_MODES } from '../core/settings.js';

interface FlagGroup {
  value(helpValue: string, summary: string): Interfaces.OptionFlag<string | undefined>;
  values(helpValue: string, summary: string, char?: 'a'): Interfaces.OptionFlag<string[] | undefined>;
  toggle(summary: string): Interfaces.BooleanFlag<boolean>;
}

// Values stay text here and are checked in read-flags.ts, where a message can name the flag and what it takes.
const group = (helpGroup: string): FlagGroup => ({
  value: (helpValue, summary) => Flags.string({ helpGroup, helpValue, summary }),
  values: (helpValue, summary, char) =>
    Flags.string({ helpGroup, helpValue, summary, char, multiple: true, multipleNonGreedy: true }),
  toggle: (summary) => Flags.boolean({ helpGroup, summary, allowNo: true }),
});
const [selecting, measuring, output] = [group('SELECTING'), group('MEASURING'), group('OUTPUT')];

export const selectionFlags = {
  filter: selecting.values('<regex>', 'Keep the rows whose name or id matches. A row must match every filter.'),
  exclude: selecting.values('<regex>', 'Drop the rows whose name or id matches.'),
  algo: selecting.values('<name>', 'Keep whole algorithms.'),
  axis: selecting.values(
    '<name>=<values>',
    'Narrow a type axis or replace another: type=i32, n=[1,5], n=[2:8:2], n[pow2]=[20:24].',
    'a',
  ),
  size: selecting.value('<size>', 'Input size: 64MiB, 2^26, [1MiB,4MiB] or [pow2]=[20:28:2]. Default: 128MiB.'),
  set: selecting.values('[<plugin>.]<name>=<value>', 'Set an option of a plugin. "list --options" shows them.'),
};

export const shardFlag = selecting.value('<k>/<n>', 'Take the k-th of n even parts, counting from 1.');

export const measuringFlags = {
  adapter: measuring.value('<text>', 'Part of the name of an adapter, "hardware" or "software".'),
  quick: measuring.toggle('For sweeps: batches of 1 ms, a window of 5, no least time and a noise timeout of 0.25 s.'),
  hot: measuring.toggle('Leave the cache warm between calls.'),
  stream: measuring.value(
    STREAM_MODES.join('|'),
    'Timestamps around each call (the default), the wall clock around each, or timestamps around all.',
  ),
  sync: measuring.toggle('The same as --stream sync.'),
  seed: measuring.value('<n>', 'Seed of the input data. Default: 42.'),
  'min-gpu-ms-per-batch': measuring.value('<ms>', 'GPU time that a batch must pass. Default: 10.'),
  'min-secs': measuring.value('<secs>', 'Least time spent measuring a row. Default: 1.'),
  'noise-timeout-secs': measuring.value('<secs>', 'Time after which a noisy row is ended. Default: 10.'),
  'batch-window-size': measuring.value('<n>', 'Batches over which noise is taken, and the least number. Default: 10.'),
  'noise-tolerance-percent': measuring.value('<percent>', 'Noise that a row must get below. Default: 1.'),
  'min-gpu-temp': measuring.value('<celsius>', 'Warm the GPU to this temperature before each batch.'),
  'max-gpu-temp': measuring.value('<celsius>', 'Let the GPU cool to this temperature before each batch.'),
  'max-warming-secs': measuring.value('<secs>', 'A row fails if warming takes longer. Default: 60.'),
  'max-cooling-secs': measuring.value('<secs>', 'A row fails if cooling takes longer. Default: 60.'),
  'max-memory': measuring.value('<size>', "Skip a row that needs more. Default: 90% of the device's memory."),
  timeout: measuring.value('<secs>', 'A row fails if it takes longer. Default: 120, or what the noise timeout needs.'),
};

export const runFlags = {
  ...selectionFlags,
  shard: shardFlag,
  ...measuringFlags,
  tuned: measuring.value('<path>', 'Use the kernel parameters of a file that "tune" wrote.'),
  verify: measuring.toggle('Check the output of each row before and after measuring. On by default.'),
  'retry-throttled': measuring.value(
    '<secs>',
    'Measure rows again while the GPU is throttled, for at most this long over the whole run. Default: 0.',
  ),
  dry: measuring.toggle('Run nothing, and write rows of zeros to the outputs that are named.'),
  'stream-blocking-timeout-secs': measuring.value('<secs>', 'Recorded only, for the scripts of AMD primbench.'),
  json: output.toggle('Print the result as JSON, and write no file unless --json-out names one.'),
  ndjson: output.toggle('Print each row as a line of JSON when it ends, and write no file unless one is named.'),
  'json-out': output.value('<path>', 'The result file; - is stdout. Default: results.json.'),
  'csv-out': output.value('<path>', 'Also write CSV; - is stdout.'),
  resume: output.toggle('Keep the rows that the result file already has, and measure the others.'),
  'output-batches': output.toggle('Add the time of every batch and call to the result.'),
  'spaces-per-indent': output.value('<n>', 'Indentation of the JSON, from 0 (compact) to 8. Default: 4.'),
  'skip-header': output.toggle('Leave out the header of the table.'),
};
