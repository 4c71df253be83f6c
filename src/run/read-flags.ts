import type { Interfaces } from '@oclif/core';
import { OUTPUT_DEFAULTS, type OutputSettings } from '../core/context.js';
import { parseNumber, parseSize, parseSizes } from '../core/parse-values.js';
import { parseShard, type Selection } from '../core/selection.js';
import { positiveNumber, type Rule, RULES, wholeNumber } from '../core/setting-rules.js';
import { checkConsistency, type GivenSettings, type StreamMode } from '../core/settings.js';
import { UsageError } from '../base/errors.js';
import type { runFlags } from './flags.js';

/** Any of the flags of `run`. Other commands have fewer. */
export type RunFlags = Partial<Interfaces.InferredFlags<typeof runFlags>>;

type TextFlag = { [Name in keyof RunFlags]-?: string extends RunFlags[Name] ? Name : never }[keyof RunFlags];

function refuse(flag: string, accepts: string, text: string): never {
  throw new UsageError(`--${flag} takes ${accepts}, not ${JSON.stringify(text)}.`);
}

export function readNumber(flag: string, text: string | undefined, rule: Rule): number | undefined {
  if (text === undefined) return undefined;
  const value = parseNumber(text);
  return rule.test(value) ? value : refuse(flag, rule.accepts, text);
}

export function readSelection(flags: RunFlags): Selection {
  return {
    ...{ filters: flags.filter, excludes: flags.exclude, algos: flags.algo, axes: flags.axis, set: flags.set },
    sizes: flags.size === undefined ? undefined : parseSizes(flags.size),
    shard: flags.shard === undefined ? undefined : parseShard(flags.shard),
  };
}

export function readSettings(flags: RunFlags): GivenSettings {
  const number = (flag: TextFlag, key: keyof GivenSettings): number | undefined =>
    readNumber(flag, flags[flag], RULES[key]);
  if (flags.adapter?.trim() === '') refuse('adapter', 'part of a name, "hardware" or "software"', flags.adapter);
  const given: GivenSettings = {
    ...{ quick: flags.quick, hot: flags.hot, verify: flags.verify, outputBatches: flags['output-batches'] },
    size: readSelection(flags).sizes?.[0],
    stream: readStream(flags),
    seed: number('seed', 'seed'),
    minGpuMsPerBatch: number('min-gpu-ms-per-batch', 'minGpuMsPerBatch'),
    minSecs: number('min-secs', 'minSecs'),
    noiseTimeoutSecs: number('noise-timeout-secs', 'noiseTimeoutSecs'),
    batchWindowSize: number('batch-window-size', 'batchWindowSize'),
    noiseTolerancePercent: number('noise-tolerance-percent', 'noiseTolerancePercent'),
    minGpuTemp: number('min-gpu-temp', 'minGpuTemp'),
    maxGpuTemp: number('max-gpu-temp', 'maxGpuTemp'),
    maxWarmingSecs: number('max-warming-secs', 'maxWarmingSecs'),
    maxCoolingSecs: number('max-cooling-secs', 'maxCoolingSecs'),
    retryThrottled: number('retry-throttled', 'retryThrottled'),
    timeout: number('timeout', 'timeout'),
    maxMemory: flags['max-memory'] === undefined ? undefined : parseSize(flags['max-memory'], '--max-memory'),
  };
  checkConsistency(given);
  return given;
}

function readStream({ stream, sync }: RunFlags): StreamMode | undefined {
  if (stream === undefined) return sync === undefined ? undefined : sync ? 'sync' : 'queued';
  if (!RULES.stream.test(stream)) refuse('stream', `one of ${RULES.stream.accepts}`, stream);
  if (sync !== undefined && sync !== (stream === 'sync')) {
    throw new UsageError(`--${sync ? '' : 'no-'}sync contradicts --stream ${stream}. Give only one of them.`);
  }
  return stream as StreamMode;
}

export function readOutputSettings(flags: RunFlags): OutputSettings {
  const { json, ndjson, dry = false } = flags;
  const number = (flag: TextFlag, rule: Rule): number | undefined => readNumber(flag, flags[flag], rule);
  return {
    json_out: flags['json-out'] ?? (json || ndjson || dry ? '' : 'results.json'),
    csv_out: flags['csv-out'] ?? '',
    dry,
    spaces_per_indent: number('spaces-per-indent', wholeNumber(0, 8)) ?? OUTPUT_DEFAULTS.spaces_per_indent,
    stream_blocking_timeout_secs:
      number('stream-blocking-timeout-secs', positiveNumber) ?? OUTPUT_DEFAULTS.stream_blocking_timeout_secs,
    skip_header: flags['skip-header'] ?? false,
    ...(flags.tuned !== undefined && { tuned: flags.tuned }),
  };
}
