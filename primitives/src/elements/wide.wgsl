// Unsigned 128-bit arithmetic. The least significant word comes first, as in memory.

fn pb_wide_add(a: vec4u, b: vec4u) -> vec4u {
  let sum = a + b;
  let carry_x = sum.x < a.x;
  let carry_y = (sum.y < a.y) | (carry_x & (sum.y == 0xffffffffu));
  let carry_z = (sum.z < a.z) | (carry_y & (sum.z == 0xffffffffu));
  return sum + vec4u(0u, u32(carry_x), u32(carry_y), u32(carry_z));
}

fn pb_wide_negate(a: vec4u) -> vec4u {
  return pb_wide_add(~a, vec4u(1u, 0u, 0u, 0u));
}

fn pb_wide_less(a: vec4u, b: vec4u) -> bool {
  let less = a < b;
  let same = a == b;
  return less.w | (same.w & (less.z | (same.z & (less.y | (same.y & less.x)))));
}

fn pb_sign_word(word: u32) -> u32 {
  return bitcast<u32>(bitcast<i32>(word) >> 31u);
}
