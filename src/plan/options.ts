import type { OptionValue } from '../api/plugin.js';
import { UsageError } from '../base/errors.js';
import { parseNumber, splitList } from './parse-values.js';

/** One `--set [PLUGIN.]NAME=VALUE`. */
export interface Assignment {
  readonly target: string;
  readonly value: string;
}

export interface PluginOption {
  readonly name: string;
  readonly description: string;
  readonly defaultValue: OptionValue;
  readonly value: OptionValue;
}

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

/** In names that people type, `-` and `_` are equal. */
export const sameName = (a: string, b: string): boolean => a.replaceAll('_', '-') === b.replaceAll('_', '-');

export function parseAssignment(text: string): Assignment {
  const [, target, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (target !== undefined && value !== undefined) return { target: target.trim(), value };
  throw new UsageError(`--set takes NAME=VALUE or PLUGIN.NAME=VALUE, not ${JSON.stringify(text)}.`);
}

export function assigns({ target }: Assignment, plugin: string, option: string): boolean {
  return sameName(target, option) || sameName(target, `${plugin}.${option}`);
}

export function isOptionValue(value: unknown): value is OptionValue {
  const isText = (item: unknown): boolean => typeof item === 'string';
  if (Array.isArray(value)) return value.every(Number.isFinite) || value.every(isText);
  return typeof value === 'boolean' || Number.isFinite(value) || isText(value);
}

/** The value, in the type of the option's default. */
export function parseOption({ target, value }: Assignment, defaultValue: OptionValue): OptionValue {
  const refuse = (accepts: string): never => {
    throw new UsageError(`--set ${target} takes ${accepts}, not ${JSON.stringify(value)}.`);
  };
  if (typeof defaultValue === 'string') return value;
  if (typeof defaultValue === 'number') return parseNumber(value) ?? refuse('a number');
  if (typeof defaultValue === 'boolean') return BOOLEANS.get(value.trim().toLowerCase()) ?? refuse('true or false');
  const inner = value.trim().replace(/^\[(.*)\]$/s, '$1');
  const items = inner.trim() === '' ? [] : splitList(inner);
  if (typeof defaultValue[0] !== 'number') return items;
  return items.map((item) => parseNumber(item) ?? refuse('a list of numbers, such as [1,2,4]'));
}
