import { ct, type ElementType, f32, f64, half, huge, i8, i16, i32, i64, i128, matrix } from 'primbench';
import { type Matrix, struct, u8, u128 } from 'primbench';
import { PROBABILITIES as probability } from '../support/decisions.js';
import { INPUT_ORDERS as input_order } from '../support/order.js';
import { flag, predicate, predicatedFlag, type Subalgo, unique, uniqueByKey } from './subalgos.js';

export type Case = { subalgo: Subalgo; probability: number; input_order: string } & (
  { data_type: ElementType; flag_type?: ElementType } | { key_type: ElementType; value_type: ElementType }
);

type Types = readonly ElementType[];

const byItself = (data: Types): Matrix<Case> =>
  matrix({ subalgo: ct([predicate, unique]), data_type: ct(data), probability, input_order });
const byFlag = (subalgos: Subalgo[], data: Types, flags: Types): Matrix<Case> =>
  matrix({ subalgo: ct(subalgos), data_type: ct(data), flag_type: ct(flags), probability, input_order });
const byKey = (keys: Types, values: Types): Matrix<Case> =>
  matrix({ subalgo: ct([uniqueByKey]), key_type: ct(keys), value_type: ct(values), probability, input_order });

const integers = [i128, i64, i32, i16, i8];
const numbers = [...integers, f64, f32, half];

export const tunedCases = byItself(numbers)
  .concat(byFlag([flag], numbers, [i8]))
  .concat(byFlag([predicatedFlag], numbers, integers))
  .concat(byKey(numbers, integers));

const doubles = struct({ x: f64, y: f64 });
const padded = struct({ x: i32, y: f64 });
const kibibyte = huge(1024, { x: f32, y: f32 });

export const otherCases = byItself([u8, u128, padded, kibibyte])
  .concat(byFlag([flag, predicatedFlag], [u8, u128, doubles, kibibyte], [u8]))
  .concat(byKey([f32, i8], [f64]))
  .concat(byKey([u8], [u8]))
  .concat(byKey([half], [half]))
  .concat(byKey([u128], [i128]))
  .concat(byKey([f64], [doubles]))
  .concat(byKey([padded], [padded]))
  .concat(byKey([kibibyte], [kibibyte]));
