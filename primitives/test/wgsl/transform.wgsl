// Kernel 1: transform

struct pb_Parameters { lead: u32, p1: u32, p2: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<vec4u>;
fn pb_span2_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk1[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span1_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
// The four bytes that start `skip % 4` bytes into `low` and go on in `high`.
fn pb_funnel(low: u32, high: u32, skip: u32) -> u32 {
  let shift = (skip & 3u) * 8u;
  return (low >> shift) + high * (2u << (31u - shift));
}

// What `bits << shift` pushes out of the word.
fn pb_spill(bits: u32, shift: u32) -> u32 {
  return (bits >> 1u) >> (31u - (shift & 31u));
}

// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

// The places of the lowest and the highest bit of a word that is not zero. Dawn spells WGSL's own out in some twenty
// instructions.
fn pb_lowest_bit(word: u32) -> u32 {
  return countOneBits((word - 1u) & ~word);
}

// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}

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

// IEEE 754 in integer arithmetic. WGSL lacks f64, and may flush subnormals and assume that no NaN occurs.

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


fn pb_u32_equal(a: u32, b: u32) -> bool { return a == b; }
fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
fn pb_u32_add(a: u32, b: u32) -> u32 { return ((a + b) << 0u) >> 0u; }
fn pb_u32_to_exact(x: u32) -> pb_Exact { return pb_exact_from_wide(pb_u32_to_wide(x), false); }
fn pb_u32_from_exact(x: pb_Exact) -> u32 { return pb_u32_from_wide(pb_exact_to_wide(x)); }
fn pb_u32_to_wide(x: u32) -> vec4u { return vec4u(u32(x), vec3u(0u)); }
fn pb_u32_from_wide(x: vec4u) -> u32 { return (u32(x.x) << 0u) >> 0u; }
fn pb_operator0(x: u32) -> u32 {
return (2 * x
);}
fn pb_operator0_if(real: bool, x: u32) -> u32 { if (!real) { return u32(); } return pb_operator0(x); }
// Each thread loads PACKS packs of PACK items, and then writes them. Neighbouring threads have neighbouring packs.
// The items of the range are those from `lead` to `end`: the first pack starts early, so that stores are aligned.

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let first = (workgroup.y * grid.x + workgroup.x) * THREADS * PACKS + thread;
  let end = parameters.lead + count_items();
  var batch: array<input_Loaded, PACKS>;
  { const k = 0u;
    batch[k] = input_load(first + k * THREADS);
  }
  { const k = 0u;
    let pack = first + k * THREADS;
    let start = pack * PACK;
    if (start < end) {
      let real = pb_low_bits(end - start) & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
      output_store(batch[k], pack, real);
    }
  }
}

const THREADS = 256u;
const PACKS = 1u;
const PACK = 4u;
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span1_load16((parameters.p1 * 1u) + pack * 1u + 0u)); }
fn output_store(loaded: input_Loaded, pack: u32, real: u32) {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = pb_operator0_if((real & 1u) != 0u, v0);
  let v2 = v1;
  let v3 = bitcast<u32>(loaded.m0[1]);
  let v4 = pb_operator0_if((real & 2u) != 0u, v3);
  let v5 = v4;
  let v6 = bitcast<u32>(loaded.m0[2]);
  let v7 = pb_operator0_if((real & 4u) != 0u, v6);
  let v8 = v7;
  let v9 = bitcast<u32>(loaded.m0[3]);
  let v10 = pb_operator0_if((real & 8u) != 0u, v9);
  let v11 = v10;
  if ((real & 15u) != 0u) {
    var value = vec4u((bitcast<u32>(v2)),(bitcast<u32>(v5)),(bitcast<u32>(v8)),(bitcast<u32>(v11)));
    if ((real & 15u) != 15u) {
      let mask = vec4u((select(0u, 4294967295u, (real & 1u) != 0u)),(select(0u, 4294967295u, (real & 2u) != 0u)),(select(0u, 4294967295u, (real & 4u) != 0u)),(select(0u, 4294967295u, (real & 8u) != 0u)));
      value = (value & mask) | (pb_span2_load16((parameters.p2 * 1u) + pack * 1u + 0u) & ~mask);
    }
    pb_span2_store16((parameters.p2 * 1u) + pack * 1u + 0u, value);
  }
}
fn count_items() -> u32 { return parameters.count; }
fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
