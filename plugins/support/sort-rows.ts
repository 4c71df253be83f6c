// What the rows of the sorts and the merge share: their axes, and their inputs and outputs.
import { ct, type ElementType, type Matrix, matrix, type Meta, type State, u32 } from 'primbench';
import { type DeviceVector, type ElementIterator, sort, sortPairs, Workspace } from 'primbench/primitives';
import { drawsFor } from './entropy.js';
import { INPUT_ORDERS, orderMeta, orderOf, RANDOM } from './order.js';
import { Reference } from './sorted.js';
import { salts } from './tables.js';

export const EMPTY = { name: 'empty' };

type Value = ElementType | typeof EMPTY;
export type SortRow = { key_type: ElementType; value_type: Value; entropy: number; input_order: string };

export const sortRows = (keys: ElementType[], values: Value[], entropy = [100]): Matrix<SortRow> =>
  matrix({ key_type: ct(keys), value_type: ct(values), entropy, input_order: INPUT_ORDERS });

/** It throws for a value that an axis cannot have. */
export function sortMeta(algo: string, { key_type, value_type, entropy, input_order }: SortRow): Meta {
  drawsFor(entropy);
  const names = { key_type: key_type.name, value_type: value_type.name, ...orderMeta(input_order) };
  return { lvl: 'device', algo, ...names, entropy, cfg: 'default' };
}

type Ends = [first: ElementIterator<unknown>, output: ElementIterator<unknown>];

interface Columns {
  readonly count: number;
  readonly keys: Ends;
  readonly values: Ends | undefined;
  readonly offsets: DeviceVector<number>;
}

/** Random inputs, and outputs that must end up as their stable sort, or as that of each segment between two `marks`. */
export async function sortColumns(state: State, row: SortRow, marks?: Uint32Array<ArrayBuffer>): Promise<Columns> {
  const [keyType, valueType] = [row.key_type, 'size' in row.value_type ? row.value_type : undefined];
  const count = marks?.at(-1) ?? Math.floor(state.size / keyType.size);
  if (count >= 2 ** 30) state.skip('A sort takes fewer than 2^30 items.');
  state.setItems(count);
  // The input, the output and the scratch memory, and those of the reference's argsort.
  state.requireMemory(count * (3 * (keyType.size + (valueType?.size ?? 0)) + 2 * u32.size));
  const [reference, seeds] = [new Reference(state, count, marks), salts(state.seed)];
  const [draws, order] = [drawsFor(row.entropy), orderOf(row.input_order, count)];
  const keys = await reference.column('keys', { type: keyType, draws, salt: seeds.data, order });
  const values =
    valueType && (await reference.column('values', { type: valueType, draws: 1, salt: seeds.values, order: RANDOM }));
  return { count, keys, values, offsets: reference.offsets };
}

export async function runSort(state: State, row: SortRow, less?: string): Promise<void> {
  const { count, keys, values } = await sortColumns(state, row);
  const [[first, keysOutput], last, workspace] = [keys, keys[0].plus(count), new Workspace()];
  await state.run((stream) => {
    const options = { less, workspace, config: state.params };
    if (values) sortPairs(stream, first, last, values[0], keysOutput, values[1], options);
    else sort(stream, first, last, keysOutput, options);
  });
}
