import { type Axis, type AxisValue, dimensionsOf, labelOf, type Product } from '../api/matrix.js';
import { UsageError } from '../base/errors.js';
import { expandNumbers, numberParser, parseList } from './parse-values.js';

/** One `--axis`. What its items mean depends on the axis that they meet. */
export interface AxisOverride {
  readonly subject: string;
  readonly name: string;
  readonly exponents: boolean;
  readonly items: readonly string[];
}

const fold = (text: string): string => text.replace(/\s/g, '').toLowerCase();
const bareName = (name: string): string => fold(name).replace(/\{(ct|io)\}/g, '');

export function parseAxisOverride(text: string): AxisOverride {
  const subject = `--axis ${JSON.stringify(text)}`;
  const [, name, flag, values] = /^([^=[]*)(?:\[([^\]]*)\]\s*)?=(.*)$/s.exec(text) ?? [];
  if (name === undefined || values === undefined || bareName(name) === '') {
    throw new UsageError(`${subject} must be NAME=VALUE, NAME=[A,B], NAME=[START:END:STRIDE] or NAME[pow2]=….`);
  }
  if (flag !== undefined && fold(flag) !== 'pow2') throw new UsageError(`${subject}: only [pow2] can follow the name.`);
  return { subject, name: name.trim(), exponents: flag !== undefined, items: parseList(values, subject) };
}

export function matches({ name }: AxisOverride, axis: Axis): boolean {
  return [axis.name, axis.alias].some((known) => known !== undefined && bareName(known) === bareName(name));
}

function isTypeAxis({ values }: Axis): boolean {
  return values.some((value) => typeof value === 'object');
}

function findValue({ values }: Axis, item: string): AxisValue | undefined {
  return values.find((value) => labelOf(value) === item) ?? values.find((value) => fold(labelOf(value)) === fold(item));
}

function valuesFor(axis: Axis, { subject, items, exponents }: AxisOverride): AxisValue[] {
  if (axis.values.every((value) => typeof value === 'number')) {
    const expand = (some: readonly string[]): number[] =>
      expandNumbers(some, { subject, exponents, parse: numberParser(subject) });
    // Beside other values of its partners, a zipped axis may have one twice.
    return axis.zip ? items.flatMap((item) => expand([item])) : expand(items);
  }
  if (exponents) throw new UsageError(`${subject}: [pow2] needs an axis of numbers, and "${axis.name}" is none.`);
  const values = items.flatMap((item): AxisValue[] => {
    const declared = findValue(axis, item);
    if (declared !== undefined) return [declared];
    if (isTypeAxis(axis)) return [];
    if (!axis.values.every((value) => typeof value === 'boolean')) return [item];
    if (['true', 'false'].includes(fold(item))) return [fold(item) === 'true'];
    throw new UsageError(`${subject} takes true or false, not ${JSON.stringify(item)}.`);
  });
  return axis.zip ? values : [...new Set(values)];
}

/** Narrows the type axes, and replaces the values of the others. */
export function applyOverrides({ axes, filters }: Product, overrides: readonly AxisOverride[]): Product {
  const givenFor = (axis: Axis): AxisValue[] | undefined => {
    const [override, second] = overrides.filter((candidate) => matches(candidate, axis));
    if (second) throw new UsageError(`--axis names "${axis.name}" twice. Give its values in one list: [a,b].`);
    return override && axis.values.length > 0 ? valuesFor(axis, override) : undefined;
  };
  const changed = dimensionsOf(axes).flatMap((dimension) => overridden(dimension, dimension.map(givenFor)));
  const namesTypes = axes.some((axis) => isTypeAxis(axis) && overrides.some((override) => matches(override, axis)));
  return {
    axes: axes.map((axis) => changed.find(({ name }) => name === axis.name) ?? axis),
    filters: filters.filter(({ thins }) => !(thins && namesTypes)),
  };
}

/** Axes that move together are replaced together. Naming only some of them keeps the places that have those values. */
function overridden(dimension: readonly Axis[], given: readonly (AxisValue[] | undefined)[]): Axis[] {
  if (given.every((values) => values === undefined)) return [];
  if (given.every((values) => values && values.length === given[0]?.length)) {
    return dimension.map((axis, at) => ({ ...axis, values: given[at] ?? [] }));
  }
  for (const [at, { name, values, zip }] of dimension.entries()) {
    const stranger = given[at]?.find((value) => !values.includes(value));
    if (stranger === undefined) continue;
    throw new UsageError(
      `--axis: "${name}" has no value ${labelOf(stranger)}, and the axes ${zip} move together. Give each as many values.`,
    );
  }
  const isKept = (place: number): boolean =>
    dimension.every(({ values }, at) => given[at]?.includes(values[place] as AxisValue) ?? true);
  return dimension.map((axis) => ({ ...axis, values: axis.values.filter((_, place) => isKept(place)) }));
}

/** Refuses an override that names no axis, or a type that no axis of that name has. */
export function checkOverride(override: AxisOverride, axes: readonly Axis[], among: string): void {
  const list = (names: readonly string[]): string => [...new Set(names)].join(', ');
  const found = axes.filter((axis) => matches(override, axis));
  if (found.length === 0) {
    const known = axes.length > 0 ? `The axes are ${list(axes.map(({ name }) => name).sort())}.` : 'None has any axis.';
    throw new UsageError(`${override.subject}: no ${among} has the axis "${override.name}". ${known}`);
  }
  if (!found.every(isTypeAxis)) return;
  const unknown = override.items.find((item) => found.every((axis) => findValue(axis, item) === undefined));
  if (unknown === undefined) return;
  const known = list(found.flatMap(({ values }) => values.map(labelOf)));
  throw new UsageError(`${override.subject}: the axis has no value "${unknown}". Its values are ${known}.`);
}
