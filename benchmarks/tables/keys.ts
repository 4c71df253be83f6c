// The library's tables, and the built-in rows that each entry is tuned on.
import { type ElementType, f64, i32, u32 } from 'primbench';
import { hopperByKey } from '../../primitives/src/tuning/by-key.js';
import { MEDIUM, type Table } from '../../primitives/src/tuning/config.js';
import { hopperFill } from '../../primitives/src/tuning/fill.js';
import { hopperReduce } from '../../primitives/src/tuning/reduce.js';
import { hopperScan } from '../../primitives/src/tuning/scan.js';
import { hopperSelect } from '../../primitives/src/tuning/select.js';
import { hopperSort } from '../../primitives/src/tuning/sort.js';
import { hopperTransform } from '../../primitives/src/tuning/transform.js';

/** By the name of its file. */
export const TABLES = {
  'by-key': hopperByKey,
  fill: hopperFill,
  reduce: hopperReduce,
  scan: hopperScan,
  select: hopperSelect,
  sort: hopperSort,
  transform: hopperTransform,
} satisfies Record<string, Table>;

export type TableName = keyof typeof TABLES;

/** The axes of all built-in plugins. Each has some. */
export interface Axes {
  readonly subalgo: { readonly name: string };
  readonly data_type: ElementType;
  readonly flag_type: ElementType;
  readonly key_type: ElementType;
  readonly value_type: ElementType;
  readonly type: ElementType;
  readonly probability: number;
  readonly percent: number;
  readonly entropy: number;
  readonly elements: number;
  readonly aligned: string;
  readonly max_segment_length: number;
}

/** Where a row's parameters come from, unless it is not one to tune on. `hasSizes` asks for a medium entry too. */
export type Place = false | { readonly table: TableName; readonly key: string; readonly hasSizes?: boolean };

const widthOf = (type: ElementType): string => (type === f64 ? 'f64' : `${type.size}`);

function selecting({ subalgo: { name }, probability, data_type: data, flag_type: flags, ...pair }: Axes): Place {
  const isTwoWay = name.startsWith('two_way');
  const shape = flags
    ? `flag ${flags.size} ${data.size}`
    : data
      ? `${name.replace('two_way_', '')} ${isTwoWay ? data.size : widthOf(data)}`
      : `unique ${pair.key_type.size} ${pair.value_type.size}`;
  const key = `${isTwoWay ? 'two-way ' : ''}${shape}`;
  const hasSizes = data ? data.size <= 16 && data !== f64 && (flags?.size ?? 1) === 1 : MEDIUM + key in hopperSelect;
  return [0.05, 0.75].includes(probability) && { table: 'select', key, hasSizes };
}

/** Narrow keys and values are sorted in words, and narrow integers alone by counting. */
function sorting({ key_type: key, value_type: value, entropy }: Axes): Place {
  const widths = value.size ? `${key.size} ${value.size}` : `${key.size}`;
  const isTypical = key.size >= 4 && (widths !== '4' || key === u32) && [100, 20].includes(entropy);
  return isTypical && { table: 'sort', key: widths, hasSizes: true };
}

const byKey = (key: string): Place => ({ table: 'by-key', key, hasSizes: MEDIUM + key in hopperByKey });

export const PLACES: Readonly<Record<string, (axes: Axes) => Place>> = {
  device_select: selecting,
  device_partition: selecting,
  device_radix_sort: sorting,
  device_scan: ({ value_type: { layout, size } }) => ({ table: 'scan', key: `${layout.kind} ${size}`, hasSizes: true }),
  device_reduce: ({ key_type }) =>
    (key_type === i32 || key_type === f64) && { table: 'reduce', key: key_type === f64 ? 'f64' : 'in any order' },
  device_run_length_encode: ({ key_type }) => byKey(`lengths ${key_type.size}`),
  device_reduce_by_key: ({ key_type: key, value_type: value }) =>
    byKey(`reduce ${value === f64 ? 'f64' : key.size + value.size}`),
  device_scan_by_key: ({ key_type: key, value_type: value, max_segment_length: longest }) =>
    key === i32 && [16, 1024, 4096].includes(longest) && byKey(`scan ${widthOf(value)}`),
  fill: ({ type, elements, aligned }) =>
    type === i32 && elements > 2 ** 30 && aligned === 'yes' && { table: 'fill', key: 'beyond 4 GiB' },
  predicate_iterator: ({ subalgo: { name }, key_type: { size }, percent }) =>
    name !== 'read_predicate' &&
    [0, 50].includes(percent) && { table: 'transform', key: `${name === 'transform' ? 'plain' : 'guarded'} ${size}` },
};
