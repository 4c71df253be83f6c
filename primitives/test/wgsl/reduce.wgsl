// Kernel 1: reduce

enable subgroups;
struct pb_Parameters { lead: u32, share: u32, p2: u32, tiles: u32, header: u32, p5: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> states: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span5_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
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
fn pb_operator0(a: u32, b: u32) -> u32 {
return (pb_u32_add(a, b)
);}
fn pb_to_half(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  let size = bits & 0x7fffffffu;
  let beyond = select(((bits >> 16u) & 0x8000u) | 0x7c00u, 0x7e00u, size > 0x7f800000u);
  return select(beyond, pack2x16float(vec2f(x, 0.0)), size < 0x477ff000u);
}
fn pb_operator1(x: u32) -> u32 {
return (x
);}
// The workgroups post their totals, and the last one combines them: its thread t waits for workgroup t. It works a late
// total out by the very code that the late workgroup runs, so the bits do not depend on who was late.

var<workgroup> worked_out: Value;
// A late workgroup plus one, or 0, and the same as a plain word for workgroupUniformLoad.
var<workgroup> some_late: atomic<u32>;
var<workgroup> agreed_late: u32;

fn work(workgroup: u32) {
  request_states(workgroup);
  let end = parameters.lead + count_uniformly(thread);
  let last = parameters.tiles - 1u;
  var awaited = State(select(0u, OWN, thread >= last), identity());
  var share = workgroup;
  loop {
    let total = reduce_share(share, end);
    if (share == workgroup) {
      open_states();
    }
    if (thread == 0u) {
      post(share, 0u, OWN, total);
      worked_out = total;
    }
    workgroupBarrier();
    if (workgroup != last) {
      break;
    }
    if (thread == share) {
      awaited = State(OWN, worked_out);
    }
    if (awaited.status == 0u) {
      awaited = poll(thread, 0u, select(1u, PATIENCE, share == last));
    }
    if (awaited.status == 0u) {
      atomicMax(&some_late, thread + 1u);
      awaited.value = identity();
    }
    offer_to_total(awaited.value, THREADS);
    workgroupBarrier();
    if (thread == 0u) {
      agreed_late = atomicExchange(&some_late, 0u);
      if (agreed_late == 0u) {
        store_total(0u, take_total(THREADS));
      }
    }
    let late = workgroupUniformLoad(&agreed_late);
    if (late == 0u) {
      break;
    }
    share = late - 1u;
  }
  close_states(workgroup);
}

// A workgroup combines `parameters.share` consecutive tiles. The tree is fixed, so every run gives the same bits.

fn round_total(tile: u32, round: u32, end: u32) -> Value {
  return pack_total(pack_values(tile_packs[round], pack_of(tile, round), end, is_whole(tile, end)));
}

// Each thread keeps a total of its own, and they meet once. Only thread 0 gets the result.
fn in_any_order(first: u32, last: u32, end: u32) -> Value {
  var total = identity();
  for (var tile = first; tile < last; tile++) {
    load_tile(tile);
    { const k = 0u;
      total = combine(total, round_total(tile, k, end));
    }
{ const k = 1u;
      total = combine(total, round_total(tile, k, end));
    }
{ const k = 2u;
      total = combine(total, round_total(tile, k, end));
    }
{ const k = 3u;
      total = combine(total, round_total(tile, k, end));
    }
  }
  offer_to_total(total, THREADS);
  workgroupBarrier();
  if (thread == 0u) {
    total = take_total(THREADS);
  }
  return total;
}

// The same for an operator that does not commute: the threads meet after every tile.
fn in_order(first: u32, last: u32, end: u32) -> Value {
  var total = identity();
  for (var tile = first; tile < last; tile++) {
    load_tile(tile);
    var of_group = identity();
    { const k = 0u;
      let of_round = scan_lanes(round_total(tile, k, end));
      if (lane == LANES - 1u) {
        of_group = combine(of_group, of_round);
      }
    }
{ const k = 1u;
      let of_round = scan_lanes(round_total(tile, k, end));
      if (lane == LANES - 1u) {
        of_group = combine(of_group, of_round);
      }
    }
{ const k = 2u;
      let of_round = scan_lanes(round_total(tile, k, end));
      if (lane == LANES - 1u) {
        of_group = combine(of_group, of_round);
      }
    }
{ const k = 3u;
      let of_round = scan_lanes(round_total(tile, k, end));
      if (lane == LANES - 1u) {
        of_group = combine(of_group, of_round);
      }
    }
    offer_group_total(of_group);
    workgroupBarrier();
    if (thread == 0u) {
      total = combine(total, take_total(THREADS));
    }
    workgroupBarrier();
  }
  return total;
}

// Only thread 0 gets the result.
fn reduce_share(workgroup: u32, end: u32) -> Value {
  let first = workgroup * parameters.share;
  return reduce_tiles(first, min(first + parameters.share, (end + TILE - 1u) / TILE), end);
}

fn count_items() -> u32 { return parameters.count; }
fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
// What tiles tell each other. WGSL's atomics are relaxed and one word wide, so a state is STATE_WORDS words that each
// have a status over 30 bits of the value, and it is believed only when they agree on the status. The words start at
// zero and only grow, by atomicMax, so the order of posts does not matter.
//
// A tile's own total and a helper's may round differently. They have different statuses, so their words never mix.
const HELPED = 1u << 30u; // the tile's total, as a later tile worked it out
const OWN = 2u << 30u; // the tile's total
const INCLUSIVE = 3u << 30u; // the total of the tile and all before it
const VALUE_BITS = HELPED - 1u;

struct State {
  // 0 if the tile has said nothing yet.
  status: u32,
  value: Value,
}

fn state_index(tile: u32, digit: u32) -> u32 {
  return first_state() + tile * STATE_STRIDE + digit * STATE_WORDS;
}

fn post(tile: u32, digit: u32, status: u32, value: Value) {
  // SILENT makes tiles act as if they were never scheduled, which no device does on request.
  if (SILENT > 0u && status != HELPED && tile % max(SILENT, 1u) == 0u) {
    return;
  }
  let at = state_index(tile, digit);
  let words = encode_state(value);
  { const w = 0u;
    atomicMax(&states[at + w], status | words[w]);
  }
{ const w = 1u;
    atomicMax(&states[at + w], status | words[w]);
  }
}

fn poll(tile: u32, digit: u32, patience: u32) -> State {
  let at = state_index(tile, digit);
  var words: array<u32, STATE_WORDS>;
  if (STATE_WORDS == 1u) {
    words[0] = 0u;
    for (var tries = 0u; tries < patience && words[0] == 0u; tries++) {
      words[0] = atomicLoad(&states[at]);
    }
    return State(words[0] & ~VALUE_BITS, decode_state(words));
  }
  var status = 0u;
  for (var tries = 0u; tries < patience && status == 0u; tries++) {
    var differing = 0u;
    { const w = 0u;
      words[w] = atomicLoad(&states[at + w]);
      differing |= words[w] ^ words[0];
    }
{ const w = 1u;
      words[w] = atomicLoad(&states[at + w]);
      differing |= words[w] ^ words[0];
    }
    status = select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS);
  }
  return State(status, decode_state(words));
}

// One look, without waiting.
fn peek(tile: u32, digit: u32) -> State {
  let at = state_index(tile, digit);
  var words: array<u32, STATE_WORDS>;
  var differing = 0u;
  { const w = 0u;
    words[w] = atomicLoad(&states[at + w]);
    differing |= words[w] ^ words[0];
  }
{ const w = 1u;
    words[w] = atomicLoad(&states[at + w]);
    differing |= words[w] ^ words[0];
  }
  return State(select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS), decode_state(words));
}

const ROUNDS = 4u;
// A pack as values. Unless it is `whole`, the identity stands in for the items whose bit in `real` is not set.
fn real_values(loaded: input_Loaded, pack: u32, real: u32, whole: bool) -> array<Value, PACK> {
  var values = input_values(loaded, pack, real);
  if (!whole) {
    { const j = 0u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 1u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 2u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 3u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
  }
  return values;
}

fn pack_values(loaded: input_Loaded, pack: u32, end: u32, whole: bool) -> array<Value, PACK> {
  var real = 0xffffffffu;
  if (!whole) {
    real = real_in(pack, end);
  }
  return real_values(loaded, pack, real, whole);
}

fn pack_total(values: array<Value, PACK>) -> Value {
  var total = values[0];
  { const j = 0u;
    if (j > 0u) {
      total = combine(total, values[j]);
    }
  }
{ const j = 1u;
    if (j > 0u) {
      total = combine(total, values[j]);
    }
  }
{ const j = 2u;
    if (j > 0u) {
      total = combine(total, values[j]);
    }
  }
{ const j = 3u;
    if (j > 0u) {
      total = combine(total, values[j]);
    }
  }
  return total;
}

// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

// Right for the first `lanes` of a group that `takes_part`. The others are spared the operator, which may be costly.
fn scan_some_lanes(value: Value, lanes: u32, takes_part: bool) -> Value {
  var inclusive = value;
  { const step = 0u;
    let earlier = shuffle_value(inclusive, (lane - (1u << step)) % LANES);
    // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
    if (((1u << step) < lanes) & takes_part & (lane >= (1u << step))) {
      inclusive = combine(earlier, inclusive);
    }
  }
{ const step = 1u;
    let earlier = shuffle_value(inclusive, (lane - (1u << step)) % LANES);
    // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
    if (((1u << step) < lanes) & takes_part & (lane >= (1u << step))) {
      inclusive = combine(earlier, inclusive);
    }
  }
{ const step = 2u;
    let earlier = shuffle_value(inclusive, (lane - (1u << step)) % LANES);
    // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
    if (((1u << step) < lanes) & takes_part & (lane >= (1u << step))) {
      inclusive = combine(earlier, inclusive);
    }
  }
{ const step = 3u;
    let earlier = shuffle_value(inclusive, (lane - (1u << step)) % LANES);
    // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
    if (((1u << step) < lanes) & takes_part & (lane >= (1u << step))) {
      inclusive = combine(earlier, inclusive);
    }
  }
{ const step = 4u;
    let earlier = shuffle_value(inclusive, (lane - (1u << step)) % LANES);
    // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
    if (((1u << step) < lanes) & takes_part & (lane >= (1u << step))) {
      inclusive = combine(earlier, inclusive);
    }
  }
  return inclusive;
}

fn scan_lanes(value: Value) -> Value {
  return scan_some_lanes(value, LANES, true);
}

// A total over the workgroup has two steps: offer and take. The caller puts a barrier between them, and another
// before the next offer. It mostly has those barriers anyway.
var<workgroup> group_totals: array<Value, GROUPS>;

// Only the last lane's value counts.
fn offer_group_total(total: Value) {
  if (lane == LANES - 1u) {
    group_totals[group] = total;
  }
}

// Only the first `threads` count. The others must offer the identity.
fn offer_to_total(value: Value, threads: u32) {
  offer_group_total(scan_some_lanes(value, LANES, (threads == THREADS) | (group * LANES < threads)));
}

fn take_total(threads: u32) -> Value {
  var total = group_totals[0];
  // With a plain bound, Dawn sees that the loop ends, and a compiler can unroll it.
  for (var other = 1u; other < GROUPS; other++) {
    if (other * LANES < threads) {
      total = combine(total, group_totals[other]);
    }
  }
  return total;
}

struct GroupScan {
  before: Value,
  total: Value,
}

// What the groups before this one offered, and what all did.
fn take_group_scan() -> GroupScan {
  var sums = GroupScan(identity(), group_totals[0]);
  if (SCANS_GROUPS_BY_LANE) {
    let inclusive = scan_some_lanes(group_totals[min(lane, GROUPS - 1u)], GROUPS, lane < GROUPS);
    let before = shuffle_value(inclusive, max(group, 1u) - 1u);
    if (group > 0u) {
      sums.before = before;
    }
    return GroupScan(sums.before, shuffle_value(inclusive, GROUPS - 1u));
  }
  for (var other = 1u; other < GROUPS; other++) {
    if (other == group) {
      sums.before = sums.total;
    }
    sums.total = combine(sums.total, group_totals[other]);
  }
  return sums;
}

fn store_total(workgroup: u32, total: Value) {
  let v0 = pb_operator1(total);
  let v1 = v0;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v1)));
    pb_span5_store4((parameters.p5 * 4u) + workgroup * 1u + 0u, value);
  }
}
fn reduce_tiles(first: u32, last: u32, end: u32) -> Value { return in_any_order(first, last, end); }
const STATE_WORDS = 2u;
const DIGITS = 1u;
const STATE_STRIDE = 32u;
const HEADER_WORDS = 0u;
const SILENT = 0u;
const PATIENCE = 128u;
// States that were cleared before the dispatch. Before them lies a header, for what the dispatch before left.

fn first_state() -> u32 {
  return parameters.header + HEADER_WORDS;
}

fn header_word(word: u32) -> u32 {
  return atomicLoad(&states[parameters.header + word]);
}

fn leave_header_word(word: u32, bits: u32) {
  atomicStore(&states[first_state() + parameters.tiles * STATE_STRIDE + word], bits);
}

fn request_states(tile: u32) {}

fn open_states() {}

fn close_states(tile: u32) {}

fn encode_state(value: Value) -> array<u32, STATE_WORDS> { return array<u32, STATE_WORDS>((bitcast<u32>(value)) & VALUE_BITS,0u | (((bitcast<u32>(value)) >> 30u) << 0u)); }
fn decode_state(words: array<u32, STATE_WORDS>) -> Value { return bitcast<u32>(((words[0] & VALUE_BITS) | ((words[1] >> 0u) << 30u))); }
const PACK = 4u;
fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<Value, PACK> {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = bitcast<u32>(loaded.m0[1]);
  let v2 = bitcast<u32>(loaded.m0[2]);
  let v3 = bitcast<u32>(loaded.m0[3]);
  return array<Value, PACK>(pb_operator1(v0),pb_operator1(v1),pb_operator1(v2),pb_operator1(v3));
}
// Loads a tile. Each thread has ROUNDS packs of PACK items, and neighbouring lanes have neighbouring packs.
// The real items are those from `parameters.lead` to `end`: the first pack starts early, so that packs are aligned.

var<private> tile_packs: array<input_Loaded, ROUNDS>;

fn pack_of(tile: u32, round: u32) -> u32 {
  return tile * (THREADS * ROUNDS) + slot_of(ROUNDS, round) * LANES + lane;
}

// A bit for each real item of a pack.
fn real_in(pack: u32, end: u32) -> u32 {
  let before_end = pb_low_bits(min(end - min(end, pack * PACK), PACK));
  return before_end & ~pb_low_bits(select(0u, parameters.lead, pack == 0u));
}

fn is_whole(tile: u32, end: u32) -> bool {
  return tile * TILE >= parameters.lead && (tile + 1u) * TILE <= end;
}

fn load_tile(tile: u32) {
  { const k = 0u;
    tile_packs[k] = input_load(pack_of(tile, k));
  }
{ const k = 1u;
    tile_packs[k] = input_load(pack_of(tile, k));
  }
{ const k = 2u;
    tile_packs[k] = input_load(pack_of(tile, k));
  }
{ const k = 3u;
    tile_packs[k] = input_load(pack_of(tile, k));
  }
}

const STEPS = 5u;
const SCANS_GROUPS_BY_LANE = true;
alias Value = u32;
fn identity() -> Value { return no_items(); }
fn combine(earlier: Value, later: Value) -> Value { return combine_items(earlier, later); }
fn shuffle_value(value: u32, source: u32) -> u32 { var moved: u32; moved = subgroupShuffle(value, source); return moved; }
const TILE = 4096u;
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span2_load16((parameters.p2 * 1u) + pack * 1u + 0u)); }
// A workgroup's threads form groups of LANES, which are its subgroups where those are sure to be full.
const GROUPS = THREADS / LANES;

// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

// A group owns `rounds` consecutive slots of the tile. A slot has one pack for each lane.
fn slot_of(rounds: u32, round: u32) -> u32 {
  return group * rounds + round;
}

fn no_items() -> u32 { return u32(); }
fn combine_items(earlier: u32, later: u32) -> u32 {
  let both = pb_operator0(earlier, later);
  return both;
}
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = subgroupBroadcastFirst(index / LANES) & 7u;
  lane = index % LANES;
  work(workgroup.x);
}
