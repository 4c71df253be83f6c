import { UsageError } from '../base/errors.js';
import { parseNumber, parseSize } from './parse-values.js';

/** The values that a setting takes. */
export interface Rule<T> {
  /** Completes "It takes …". */
  readonly accepts: string;
  test(value: unknown): value is T;
  /** Reads the text of a flag. Without it, the flag's value is taken as it is. */
  parse?(text: string, flag: string): unknown;
}

export const number = (accepts: string, test: (value: number) => boolean): Rule<number> => ({
  accepts,
  test: (value): value is number => typeof value === 'number' && Number.isFinite(value) && test(value),
  parse: parseNumber,
});

export const wholeNumber = (min: number, max: number): Rule<number> =>
  number(`a whole number from ${min} to ${max}`, (value) => Number.isInteger(value) && value >= min && value <= max);

export const oneOf = <const T extends string>(...choices: T[]): Rule<T> => ({
  accepts: `one of ${choices.join(', ')}`,
  test: (value): value is T => choices.some((choice) => choice === value),
});

export const positiveNumber = number('a number above 0', (value) => value > 0 && value <= Number.MAX_SAFE_INTEGER);
export const zeroOrMore = number('a number of 0 or more', (value) => value >= 0 && value <= Number.MAX_SAFE_INTEGER);
export const boolean: Rule<boolean> = { accepts: 'true or false', test: (value) => typeof value === 'boolean' };
export const path: Rule<string> = { accepts: 'a path', test: (value) => typeof value === 'string' };
export const bytes: Rule<number> = {
  ...number('a whole number of bytes above 0', (value) => Number.isSafeInteger(value) && value > 0),
  parse: parseSize,
};

/** The value of `--flag`, if it was given. */
export function readFlag<T>(flag: string, given: unknown, rule: Rule<T>): T | undefined {
  if (given === undefined) return undefined;
  const value = rule.parse && typeof given === 'string' ? rule.parse(given, `--${flag}`) : given;
  if (rule.test(value)) return value;
  throw new UsageError(`--${flag} takes ${rule.accepts}, not ${JSON.stringify(given)}.`);
}
