// The types that WGSL lacks bring the code that checks a user's text, so a page that has none of them does not pay for it.
// The library's own kernels take the bare types.
import * as floats from './floats.js';
import * as integers from './integers.js';
import { followed } from './user-wgsl/followed.js';

export const f64 = /* @__PURE__ */ followed(floats.f64);
export const i64 = /* @__PURE__ */ followed(integers.i64);
export const u64 = /* @__PURE__ */ followed(integers.u64);
export const i128 = /* @__PURE__ */ followed(integers.i128);
export const u128 = /* @__PURE__ */ followed(integers.u128);
