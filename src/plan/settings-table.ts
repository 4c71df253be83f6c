import { KiB, MiB } from '../base/units.js';
import { boolean, bytes, oneOf, path, positiveNumber, type Rule, wholeNumber, zeroOrMore } from './setting-rules.js';
import type { Table } from './setting.js';

const celsius = wholeNumber(0, 255);
const bytesInLines: Rule<number> = {
  ...bytes,
  accepts: 'a multiple of 256 bytes, up to 4GiB',
  test: (value): value is number => bytes.test(value) && value % 256 === 0 && value <= 4096 * MiB,
};

/** What rows are measured with, in the order of a result's keys. A new setting also needs its key in the schema. */
export const SETTINGS = {
  // Its flag takes lists too, and so is one of the selecting flags.
  size: {
    role: 'work',
    rule: bytes,
    default: 128 * MiB,
    caps: { software: 256 * KiB, phone: 16 * MiB },
    byPlugin: true,
  },
  hot: {
    role: 'work',
    rule: boolean,
    default: false,
    byPlugin: true,
    flag: { help: 'Leave the cache warm between calls.' },
  },
  seed: {
    role: 'work',
    rule: wholeNumber(0, 2 ** 32 - 1),
    default: 42,
    byPlugin: true,
    flag: { value: '<n>', help: 'Seed of the input data.' },
  },
  stream: {
    role: 'work',
    rule: oneOf('queued', 'sync', 'packed', 'captured'),
    default: 'queued',
    byPlugin: true,
    flag: {
      value: 'queued|sync|packed|captured',
      help: 'Timestamps around each call (the default), the wall clock around each, timestamps around all, or around each submit.',
    },
  },
  minGpuMsPerBatch: {
    role: 'method',
    rule: positiveNumber,
    default: 10,
    quick: 1,
    caps: { software: 2 },
    byPlugin: true,
    flag: { value: '<ms>', help: 'GPU time that a batch must pass.' },
  },
  maxCallsPerBatch: { role: 'method', rule: wholeNumber(1, 65_536), default: 65_536, quick: 32 },
  minSecs: {
    role: 'method',
    rule: zeroOrMore,
    default: 1,
    quick: 0,
    caps: { software: 0.1 },
    byPlugin: true,
    flag: { value: '<secs>', help: 'Least time spent measuring a row.' },
  },
  noiseTimeoutSecs: {
    role: 'method',
    rule: positiveNumber,
    default: 10,
    quick: 0.25,
    caps: { software: 0.5 },
    byPlugin: true,
    flag: { value: '<secs>', help: 'Time after which a noisy row is ended.' },
  },
  batchWindowSize: {
    role: 'method',
    rule: wholeNumber(1, 1_000_000),
    default: 10,
    quick: 5,
    byPlugin: true,
    flag: { value: '<n>', help: 'Batches over which noise is taken, and the least number.' },
  },
  noiseTolerancePercent: {
    role: 'method',
    rule: positiveNumber,
    default: 1,
    byPlugin: true,
    flag: { value: '<percent>', help: 'Noise that a row must get below.' },
  },
  stop: {
    role: 'method',
    isOptional: true,
    rule: oneOf('noise', 'median'),
    default: 'noise',
    byPlugin: true,
    flag: {
      value: 'noise|median',
      help: 'End a row when its noise is within the tolerance (the default), or when its median is known to be.',
    },
  },
  cacheFlushBytes: {
    role: 'method',
    rule: bytesInLines,
    default: 256 * MiB,
    caps: { software: MiB, integrated: 128 * MiB, phone: 64 * MiB },
    flag: {
      value: '<size>',
      help: 'What is written to clear the cache.',
      defaultText: '256MiB, and less on a small GPU',
    },
  },
  temperatureGate: { role: 'method', default: false as boolean },
  minGpuTemp: {
    role: 'method',
    rule: celsius,
    default: 50,
    flag: { value: '<celsius>', help: 'Warm the GPU to this temperature before each batch.', defaultText: 'no limit' },
  },
  maxGpuTemp: {
    role: 'method',
    rule: celsius,
    default: 60,
    flag: {
      value: '<celsius>',
      help: 'Let the GPU cool to this temperature before each batch.',
      defaultText: 'no limit',
    },
  },
  maxWarmingSecs: {
    role: 'patience',
    rule: positiveNumber,
    default: 60,
    flag: { value: '<secs>', help: 'A row fails if warming takes longer.' },
  },
  maxCoolingSecs: {
    role: 'patience',
    rule: positiveNumber,
    default: 60,
    flag: { value: '<secs>', help: 'A row fails if cooling takes longer.' },
  },
  outputBatches: {
    role: 'run',
    rule: boolean,
    default: false,
    flag: { help: 'Add the time of every batch and call to the result.', group: 'output' },
  },
  profile: {
    role: 'run',
    isOptional: true,
    rule: boolean,
    default: false,
    flag: { help: "List each row's kernels with their times, from extra calls.", group: 'output' },
  },
  quick: {
    role: 'run',
    rule: boolean,
    default: false,
    flag: { help: 'For sweeps: batches of 1 ms, a window of 5, no least time and a noise timeout of 0.25 s.' },
  },
  verify: {
    role: 'run',
    rule: boolean,
    default: true,
    flag: { help: 'Check the output of each row before and after measuring.', defaultText: 'on', group: 'runOnly' },
  },
  maxMemory: {
    role: 'run',
    rule: bytes,
    default: Infinity,
    flag: { value: '<size>', help: 'Skip a row that needs more.', defaultText: "90% of the device's memory" },
  },
  timeout: {
    role: 'run',
    key: 'timeout_secs',
    rule: positiveNumber,
    default: 120,
    byPlugin: true,
    flag: {
      value: '<secs>',
      help: 'A row fails if it takes longer.',
      defaultText: '120, or what the noise timeout needs',
    },
  },
  retryThrottled: {
    role: 'run',
    key: 'retry_throttled_secs',
    isOptional: true,
    rule: zeroOrMore,
    default: 0,
    flag: {
      value: '<secs>',
      help: 'Measure rows again while the GPU is throttled, for at most this long over the whole run.',
      group: 'runOnly',
    },
  },
} satisfies Table;

/** What only the command has. None of it reaches a row's life. */
export const COMMAND_SETTINGS = {
  jsonOut: {
    role: 'run',
    rule: path,
    default: '',
    flag: { value: '<path>', help: 'The result file; - is stdout.', defaultText: 'results.json', group: 'output' },
  },
  csvOut: {
    role: 'run',
    rule: path,
    default: '',
    flag: { value: '<path>', help: 'Also write CSV; - is stdout.', group: 'output' },
  },
  trace: {
    role: 'run',
    isOptional: true,
    rule: path,
    default: '',
    flag: {
      value: '<path>',
      help: 'Profile, and also write the passes and dispatches as a trace that Perfetto opens.',
      group: 'output',
    },
  },
  shaders: {
    role: 'run',
    isOptional: true,
    rule: path,
    default: '',
    flag: { value: '<folder>', help: "Profile, and also save each kernel's WGSL under its label.", group: 'output' },
  },
  dry: {
    role: 'run',
    rule: boolean,
    default: false,
    flag: { help: 'Run nothing, and write rows of zeros to the outputs that are named.', group: 'runOnly' },
  },
  spacesPerIndent: {
    role: 'run',
    rule: wholeNumber(0, 8),
    default: 4,
    flag: { value: '<n>', help: 'Indentation of the JSON, from 0 (compact) to 8.', group: 'output' },
  },
  streamBlockingTimeoutSecs: {
    role: 'run',
    rule: positiveNumber,
    default: 10,
    flag: { value: '<secs>', help: 'Recorded only, for the scripts of AMD primbench.', group: 'runOnly' },
  },
  skipHeader: {
    role: 'run',
    rule: boolean,
    default: false,
    flag: { help: 'Leave out the header of the table.', group: 'output' },
  },
  tuned: {
    role: 'run',
    isOptional: true,
    rule: path,
    default: '',
    flag: { value: '<path>', help: 'Use the kernel parameters of a file that "tune" wrote.', group: 'runOnly' },
  },
} satisfies Table;
