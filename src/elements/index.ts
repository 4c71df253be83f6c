export { huge, struct, tuple } from './composites.js';
export { declareTypes, type ElementType, type Scalar, type ValueOf } from './element-type.js';
export { f32 } from './floats.js';
export { half } from './half.js';
export { i8, i16, i32, u8, u16, u32 } from './integers.js';
export { f64, i64, i128, u64, u128 } from './raw.js';
