import { inspect } from 'node:util';
import { UsageError } from '../base/errors.js';
import { type GivenSettings, type PluginSettings, STREAM_MODES } from './settings.js';

export interface Rule {
  /** Completes "It takes …". */
  readonly accepts: string;
  test(value: unknown): boolean;
}

const number = (accepts: string, test: (value: number) => boolean): Rule => ({
  accepts,
  test: (value) => typeof value === 'number' && Number.isFinite(value) && test(value),
});

export const wholeNumber = (min: number, max: number): Rule =>
  number(`a whole number from ${min} to ${max}`, (value) => Number.isInteger(value) && value >= min && value <= max);

export const positiveNumber = number('a number above 0', (value) => value > 0 && value <= Number.MAX_SAFE_INTEGER);
const zeroOrMore = number('a number of 0 or more', (value) => value >= 0 && value <= Number.MAX_SAFE_INTEGER);
const boolean: Rule = { accepts: 'true or false', test: (value) => typeof value === 'boolean' };
const bytes = number('a whole number of bytes above 0', (value) => Number.isSafeInteger(value) && value > 0);

export const PLUGIN_RULES: Readonly<Record<keyof PluginSettings, Rule>> = {
  size: bytes,
  hot: boolean,
  seed: wholeNumber(0, 2 ** 32 - 1),
  stream: { accepts: STREAM_MODES.join(', '), test: (value) => STREAM_MODES.some((mode) => mode === value) },
  minGpuMsPerBatch: positiveNumber,
  minSecs: zeroOrMore,
  noiseTimeoutSecs: positiveNumber,
  batchWindowSize: wholeNumber(1, 1_000_000),
  noiseTolerancePercent: positiveNumber,
  timeout: positiveNumber,
};

export const RULES: Readonly<Record<keyof GivenSettings, Rule>> = {
  ...PLUGIN_RULES,
  quick: boolean,
  verify: boolean,
  outputBatches: boolean,
  maxMemory: bytes,
  maxCallsPerBatch: wholeNumber(1, 65_536),
  minGpuTemp: wholeNumber(0, 255),
  maxGpuTemp: wholeNumber(0, 255),
  maxWarmingSecs: positiveNumber,
  maxCoolingSecs: positiveNumber,
  retryThrottled: zeroOrMore,
};

/** Checks settings that come from code, which may have had no type checker. */
export function checkSettings(settings: object, rules: Readonly<Record<string, Rule>>): void {
  for (const [name, value] of Object.entries(settings)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!rule)
      throw new UsageError(`There is no setting "${name}". The settings are ${Object.keys(rules).join(', ')}.`);
    if (value !== undefined && !rule.test(value)) {
      throw new UsageError(`The setting "${name}" takes ${rule.accepts}, not ${inspect(value)}.`);
    }
  }
}
