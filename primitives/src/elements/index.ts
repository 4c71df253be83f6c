export type { EmulatedType } from './arithmetic.js';
export { huge, struct, tuple } from './composites.js';
export { declareTypes, type ElementType, type Scalar, type ValueOf } from './element-type.js';
export { f32 } from './floats.js';
export { half } from './half.js';
export { i32, u32 } from './integers.js';
export { i16, i8, u16, u8 } from './narrow.js';
export { f64, i128, i64, u128, u64 } from './raw.js';
export { mat3x3f, mat4x4f, vec2f, vec2i, vec2u, vec3f, vec3i, vec3u, vec4f, vec4i, vec4u } from './vectors.js';
