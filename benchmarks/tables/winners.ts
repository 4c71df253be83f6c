import { isDeepStrictEqual } from 'node:util';
import { MEDIUM, type Table } from '../../primitives/src/tuning/config.js';
import { UsageError } from '../../src/base/errors.js';
import type { TunedFile, TunedGroup } from '../../src/host/tune/generated/tuned.js';

/** An entry serves more types and inputs than it was tuned on, so a winner must gain this much and lose on no row. */
const LEAST = { score: 1.01, min: 0.99 };

export interface Winner {
  readonly table: string;
  readonly entry: string;
  readonly params: TunedGroup['params'];
  readonly score: number;
}

export function winnersOf({ adapter, groups }: TunedFile, tables: Readonly<Record<string, Table>>): Winner[] {
  if (!/\bg?h[12]00\b/i.test(adapter)) throw new UsageError(`The tables are for an H100 or H200, not for ${adapter}.`);
  return groups.flatMap(({ id, params, verdict, search }) => {
    const [, table = '', entry = ''] = /^(.*?)\/entry: (.*)$/.exec(id) ?? [];
    if (!tables[table]?.[entry.replace(MEDIUM, '')]) {
      throw new UsageError(
        `${id} is no entry of a table. Give the file of "primbench tune benchmarks/tables/index.ts".`,
      );
    }
    const speedup = search?.variants.find((variant) => isDeepStrictEqual(variant.params, params))?.final?.speedup;
    const isClear = verdict === 'tuned' && speedup && speedup.score >= LEAST.score && speedup.min >= LEAST.min;
    return isClear ? [{ table, entry, params, score: speedup.score }] : [];
  });
}

/** Labels that were not searched keep their values. */
export function withWinners(table: Table, winners: readonly Winner[]): Table {
  const entries = winners.map(({ entry, params }) => [entry, { ...table[entry.replace(MEDIUM, '')], ...params }]);
  return { ...table, ...Object.fromEntries(entries) };
}
