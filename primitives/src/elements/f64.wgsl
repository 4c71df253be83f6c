// The sum of two f64, rounded to the nearest and ties to even. Scans and reduces run it for every item, so it works in
// 64 bits where exact.wgsl has 128.

// `rest` is the fraction of a unit that `bits` lacks.
fn pb_f64_round(bits: vec2u, rest: u32) -> vec2u {
  let up = u32((rest | (bits.x & 1u)) > 0x80000000u);
  return vec2u(bits.x + up, bits.y + u32(bits.x + up < up));
}

// Dawn spells WGSL's own out in some twenty instructions.
fn pb_leading_zeros(word: u32) -> u32 {
  let reversed = reverseBits(word);
  return countOneBits((reversed - 1u) & ~reversed);
}

fn pb_long_left(a: vec2u, count: u32) -> vec2u {
  let moved = select(a, vec2u(0u, a.x), count >= 32u);
  let bits = count & 31u;
  return vec2u(moved.x << bits, (moved.y << bits) | ((moved.x >> 1u) >> (31u - bits)));
}

// The lowest bit says whether any that was shifted out was set. `count` is below 64.
fn pb_long_right_sticky(a: vec2u, count: u32) -> vec2u {
  let moved = select(vec3u(0u, a), vec3u(a, 0u), count >= 32u);
  let bits = count & 31u;
  let lost = moved.x | ((moved.y << 1u) << (31u - bits));
  return vec2u((moved.y >> bits) | ((moved.z << 1u) << (31u - bits)) | u32(lost != 0u), moved.z >> bits);
}

// With its leading bit at 61. A subnormal's `exponent` is 1.
fn pb_f64_significand(x: vec2u, exponent: u32) -> vec2u {
  return pb_long_left(vec2u(x.x, (x.y & 0x7fffffffu) - ((exponent - 1u) << 20u)), 9u);
}

fn pb_f64_add_any(a: vec2u, b: vec2u) -> vec2u {
  let swaps = (a.y & 0x7fffffffu) < (b.y & 0x7fffffffu) + u32(a.x < b.x);
  let big = select(a, b, swaps);
  let small = select(b, a, swaps);
  let opposed = (a.y ^ b.y) >= 0x80000000u;
  let exponents = max((vec2u(big.y, small.y) >> vec2u(20u)) & vec2u(0x7ffu), vec2u(1u));
  if (exponents.x == 0x7ffu) {
    return select(big, vec2u(0u, 0x7ff80000u), opposed & (exponents.y == 0x7ffu));
  }
  let x = pb_f64_significand(big, exponents.x);
  let y = pb_long_right_sticky(pb_f64_significand(small, exponents.y), min(exponents.x - exponents.y, 63u));
  let sum = select(x + y + vec2u(0u, u32(x.x + y.x < x.x)), x - y - vec2u(0u, u32(x.x < y.x)), opposed);
  if ((sum.x | sum.y) == 0u) {
    return vec2u(0u, a.y & b.y & 0x80000000u);
  }
  // The leading bit goes to 62, or as far as a subnormal's may. It then adds the last 1 to the exponent.
  let zeros = select(0u, 32u, sum.y == 0u) + pb_leading_zeros(select(sum.y, sum.x, sum.y == 0u));
  let shift = min(zeros - 1u, exponents.x);
  let top = pb_long_left(sum, shift);
  let cut = vec2u((top.x >> 10u) | (top.y << 22u), (top.y >> 10u) + ((exponents.x - shift) << 20u));
  let size = select(pb_f64_round(cut, top.x << 22u), vec2u(0u, 0x7ff00000u), cut.y >= 0x7ff00000u);
  return size | vec2u(0u, big.y & 0x80000000u);
}

// Two normal numbers of one sign, not far apart and not near the greatest, add with their exponent in place.
fn pb_f64_sum(a: vec2u, b: vec2u) -> vec2u {
  let big = vec2u(select(a.x, b.x, a.y < b.y), max(a.y, b.y));
  let small = vec2u(select(b.x, a.x, a.y < b.y), min(a.y, b.y));
  // Unlike signs give a wide gap, unless `small` is near the greatest.
  let gap = (big.y >> 20u) - (small.y >> 20u);
  if ((gap >= 32u) | ((small.y & 0x7ff00000u) - 0x00100000u >= 0x7de00000u)) {
    // Zero is the identity, which a scan adds in many places. A NaN stays one, and -0 does not.
    if ((small.x | small.y) == 0u && big.y != 0x80000000u) {
      return big;
    }
    return pb_f64_add_any(a, b);
  }
  let top = (small.y & 0xfffffu) | 0x100000u;
  // A product shifts left by 32 - gap, and on many GPUs runs beside the shifts.
  let factor = 2u << (31u - gap);
  let low = (small.x >> gap) + top * factor;
  var rest = small.x * factor;
  var sum = vec2u(big.x + low, big.y + (top >> gap) + u32(big.x + low < low));
  if ((sum.y ^ big.y) >= 0x100000u) {
    // The significand has reached 2, and is halved.
    let head = big.y & 0xfff00000u;
    let high = sum.y - head + 0x100000u;
    rest = (sum.x << 31u) | (rest >> 1u);
    sum = vec2u((sum.x >> 1u) | (high << 31u), head + (high >> 1u));
  }
  return pb_f64_round(sum, rest);
}
