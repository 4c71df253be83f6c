import type { ElementType } from 'primbench';
import type { Call, Draft, Host, Range } from './draft.js';
import { equality } from './operators.js';
import { input } from './ranges.js';

/** Keys that come in runs. */
export interface Keys {
  readonly range: Range;
  readonly options: NonNullable<Call['options']>;
  /** Each run's first key, and where it starts and ends. */
  runs(host: Host): { key: unknown; start: number; end: number }[];
}

export function keysOf(draft: Draft, type: ElementType): Keys {
  const range = input(draft, type, draft.length, { runs: true });
  const equal = draft.dice.oneIn(4) ? equality(draft.dice, type) : undefined;
  return {
    range,
    options: equal ? { equal } : {},
    runs(host) {
      const keys = host.read(range, draft.count);
      const repeats = (at: number): boolean =>
        at > 0 && (equal ? equal.host(keys[at - 1], keys[at]) : type.equal(keys[at - 1], keys[at]));
      const starts = [...keys.keys()].filter((at) => !repeats(at));
      return starts.map((start, at) => ({ key: keys[start], start, end: starts[at + 1] ?? keys.length }));
    },
  };
}
