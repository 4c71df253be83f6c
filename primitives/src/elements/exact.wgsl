// IEEE 754 in integer arithmetic. WGSL lacks f64, and may flush subnormals and assume that no NaN occurs.

// Both shifts of 128 bits take any count, and give zero from 128 on.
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

// Any integer or float without loss: magnitude * 2^exponent.
struct pb_Exact {
  magnitude: vec4u,
  exponent: i32,
  negative: bool,
  infinite: bool,
  nan: bool,
}

fn pb_exact_from_wide(value: vec4u, is_signed: bool) -> pb_Exact {
  let negative = is_signed & (value.w >= 0x80000000u);
  return pb_Exact(select(value, pb_wide_negate(value), negative), 0, negative, false, false);
}

fn pb_exact_to_wide(x: pb_Exact) -> vec4u {
  if (x.infinite | x.nan) {
    return vec4u();
  }
  let whole = pb_wide_right(pb_wide_left(x.magnitude, u32(max(x.exponent, 0))), u32(max(-x.exponent, 0)));
  return select(whole, pb_wide_negate(whole), x.negative);
}

fn pb_exact_from_float(bits: vec2u, exponent_bits: u32, fraction_bits: u32) -> pb_Exact {
  let wide = vec4u(bits, 0u, 0u);
  let all_ones = (1u << exponent_bits) - 1u;
  let head = pb_wide_right(wide, fraction_bits).x;
  let biased = head & all_ones;
  let fraction = wide ^ pb_wide_left(vec4u(head, 0u, 0u, 0u), fraction_bits);
  let hidden = pb_wide_left(vec4u(u32(biased != 0u), 0u, 0u, 0u), fraction_bits);
  let exponent = i32(max(biased, 1u)) - i32(all_ones >> 1u) - i32(fraction_bits);
  let special = biased == all_ones;
  let no_fraction = all(fraction == vec4u());
  return pb_Exact(fraction | hidden, exponent, head > all_ones, special & no_fraction, special & !no_fraction);
}

// Drops the lowest `count` bits, to the nearest and ties to even. `count` is at least 1.
fn pb_round_off(magnitude: vec4u, count: u32) -> vec4u {
  let with_half = pb_wide_right(magnitude, count - 1u);
  let beyond_half = any(pb_wide_left(with_half, count - 1u) != magnitude);
  let kept = pb_wide_right(with_half, 1u);
  return pb_wide_add(kept, vec4u(with_half.x & (u32(beyond_half) | kept.x) & 1u, 0u, 0u, 0u));
}

fn pb_exact_to_float(x: pb_Exact, exponent_bits: u32, fraction_bits: u32) -> vec2u {
  let all_ones = (1u << exponent_bits) - 1u;
  let bias = i32(all_ones >> 1u);
  let sign_bit = pb_wide_left(vec4u(u32(x.negative), 0u, 0u, 0u), exponent_bits + fraction_bits).xy;
  let exponent = max(x.exponent + i32(pb_wide_bit_length(x.magnitude)) - 1, 1 - bias);
  if (x.nan) {
    return pb_wide_left(vec4u(all_ones * 2u + 1u, 0u, 0u, 0u), fraction_bits - 1u).xy;
  }
  if (!x.infinite & all(x.magnitude == vec4u())) {
    return sign_bit;
  }
  if (x.infinite | (exponent > bias)) {
    return sign_bit | pb_wide_left(vec4u(all_ones, 0u, 0u, 0u), fraction_bits).xy;
  }
  let excess = exponent - i32(fraction_bits) - x.exponent;
  var significand = pb_wide_left(x.magnitude, u32(max(-excess, 0)));
  if (excess > 0) {
    significand = pb_round_off(x.magnitude, u32(excess));
  }
  // The hidden bit adds the last 1 to the exponent, and a significand that rounded up adds another.
  let head = pb_wide_left(vec4u(u32(exponent + bias - 1), 0u, 0u, 0u), fraction_bits);
  return sign_bit | pb_wide_add(head, significand).xy;
}

// For two floats of one format.
fn pb_exact_add(first: pb_Exact, second: pb_Exact) -> pb_Exact {
  var a = first;
  var b = second;
  if (a.exponent < b.exponent) {
    a = second;
    b = first;
  }
  // Further apart than this, b is far below half a unit of a either way, and a still fits 128 bits.
  let gap = min(a.exponent - b.exponent, 70);
  let aligned = pb_wide_left(a.magnitude, u32(gap));
  let opposed = a.negative != b.negative;
  let total = pb_wide_add(aligned, select(b.magnitude, pb_wide_negate(b.magnitude), opposed));
  var sum = pb_exact_from_wide(total, true);
  sum.exponent = a.exponent - gap;
  sum.negative = select(a.negative != sum.negative, a.negative & b.negative, all(total == vec4u()));
  sum.infinite = a.infinite | b.infinite;
  sum.nan = a.nan | b.nan | (a.infinite & b.infinite & opposed);
  return sum;
}
