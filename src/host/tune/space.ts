import type { Params } from '../../api/params.js';
import { UsageError } from '../../base/errors.js';
import type { Ranges } from './ranges.js';

const MAX_POINTS = 10_000_000;

/** The product of the parameters' values. Points are made from their index on demand, and never listed. */
export class Space {
  readonly size: number;
  private readonly parameters: [label: string, values: readonly number[]][];

  constructor(
    readonly ranges: Ranges,
    readonly allows: (params: Params) => boolean = () => true,
  ) {
    this.parameters = Object.entries(ranges);
    this.size = this.parameters.reduce((product, [, values]) => product * values.length, 1);
    if (this.size > MAX_POINTS) {
      throw new UsageError(
        `The parameters ${Object.keys(ranges).join(', ')} have ${this.size} combinations, and the limit is ` +
          '10,000,000. Narrow some with --param.',
      );
    }
  }

  at(index: number): Params {
    const params: Record<string, number> = {};
    let rest = index;
    for (const [label, values] of this.parameters) {
      params[label] = values[rest % values.length] as number;
      rest = Math.floor(rest / values.length);
    }
    return params;
  }

  has(params: Params): boolean {
    return (
      Object.keys(params).length === this.parameters.length &&
      this.parameters.every(([label, values]) => values.includes(params[label] as number)) &&
      this.allows(params)
    );
  }

  countAllowed(): number {
    let count = 0;
    for (let index = 0; index < this.size; index++) if (this.allows(this.at(index))) count++;
    return count;
  }

  /** Every allowed point once, in an order that the random numbers fix. Any start of it is a fair sample. */
  *shuffled(random: () => number): Generator<Params, void> {
    // Fisher-Yates on an array that exists only where it differs from 0, 1, 2, ...
    const moved = new Map<number, number>();
    for (let last = this.size - 1; last >= 0; last--) {
      const pick = Math.floor(random() * (last + 1));
      const params = this.at(moved.get(pick) ?? pick);
      moved.set(pick, moved.get(last) ?? last);
      moved.delete(last);
      if (this.allows(params)) yield params;
    }
  }

  /** For each parameter, the nearest allowed point above and below. */
  neighbours(params: Params): Params[] {
    return this.parameters.flatMap(([label, values]) => {
      const at = values.indexOf(params[label] as number);
      return [values.slice(at + 1), values.slice(0, at).reverse()].flatMap((side) => {
        const value = side.find((candidate) => this.allows({ ...params, [label]: candidate }));
        return value === undefined ? [] : [{ ...params, [label]: value }];
      });
    });
  }
}

/** `bs=256,ipt=8`, as `--baseline` takes it. Equal points give equal text. */
export function paramsText(params: Params): string {
  return Object.keys(params)
    .sort()
    .map((label) => `${label}=${params[label]}`)
    .join(',');
}
