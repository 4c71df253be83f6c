export { huge, struct, tuple } from './composites.js';
export { declareTypes, type ElementType, type Scalar, type ValueOf } from './element-type.js';
export { f32, f64 } from './floats.js';
export { half } from './half.js';
export { i8, i16, i32, i64, i128, u8, u16, u32, u64, u128 } from './integers.js';
