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

// Both shifts take any count, and give zero from 128 on.
fn pb_wide_left(a: vec4u, count: u32) -> vec4u {
  var moved = select(a, vec4u(0u, a.xyz), (count & 32u) != 0u);
  moved = select(moved, vec4u(0u, 0u, moved.xy), (count & 64u) != 0u);
  let bits = vec4u(count & 31u);
  let carried = (vec4u(0u, moved.xyz) >> vec4u(1u)) >> (31u - bits);
  return select((moved << bits) | carried, vec4u(), count >= 128u);
}

fn pb_wide_right(a: vec4u, count: u32) -> vec4u {
  var moved = select(a, vec4u(a.yzw, 0u), (count & 32u) != 0u);
  moved = select(moved, vec4u(moved.zw, 0u, 0u), (count & 64u) != 0u);
  let bits = vec4u(count & 31u);
  let carried = (vec4u(moved.yzw, 0u) << vec4u(1u)) << (31u - bits);
  return select((moved >> bits) | carried, vec4u(), count >= 128u);
}

fn pb_wide_bit_length(a: vec4u) -> u32 {
  let lengths = select(vec4u(), vec4u(32u, 64u, 96u, 128u) - countLeadingZeros(a), a != vec4u());
  return max(max(lengths.x, lengths.y), max(lengths.z, lengths.w));
}

fn pb_sign_word(word: u32) -> u32 {
  return bitcast<u32>(bitcast<i32>(word) >> 31u);
}
