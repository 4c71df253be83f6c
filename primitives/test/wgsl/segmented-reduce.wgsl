// Kernel 1: segmented reduce: single

enable subgroups;
struct pb_Parameters { lead: u32, start: u32, segments: u32, short: u32, long: u32, block: u32, p6: u32, p7: u32, p8: u32, p9: u32, p10: u32, p11: u32, p12: u32, p13: u32, count: u32, each: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span13_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span7_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span10_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span6_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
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


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
fn pb_u32_add(a: u32, b: u32) -> u32 { return ((a + b) << 0u) >> 0u; }
fn pb_u32_to_wide(x: u32) -> vec4u { return vec4u(u32(x), vec3u(0u)); }
fn pb_operator0(a: u32, b: u32) -> u32 {
return (pb_u32_add(a, b)
);}
fn pb_operator1(x: u32) -> u32 {
return (x
);}
// Each workgroup totals one segment.
var<workgroup> shared_bounds: vec2u;

fn work(segment: u32) {
  if (thread == 0u) {
    shared_bounds = bounds_of(segment, count_items());
  }
  let bounds = workgroupUniformLoad(&shared_bounds);
  
  let total = total_of(bounds);
  if (thread == 0u) {
    store_total(segment, total);
  }
}

// A whole workgroup totals one segment. A huge one has the totals of the blocks that lie within it, and only the items
// at its two ends are read.

fn share_of_blocks(blocks: vec2u) -> u32 {
  let share = share_of(blocks.x, blocks.y - blocks.x, thread, THREADS);
  var total = identity();
  for (var first = share.x; first < share.z; first += 4u * share.y) {
    var totals: array<u32, 4>;
    for (var k = 0u; k < 4u; k++) {
      totals[k] = block_at(min(first + k * share.y, share.z - 1u));
    }
    for (var k = 0u; k < 4u; k++) {
      if (first + k * share.y < share.z) {
        total = combine(total, totals[k]);
      }
    }
  }
  return total;
}

// Only thread 0 gets the result.
fn total_of(bounds: vec2u) -> u32 {
  let is_huge = HAS_BLOCKS && bounds.y - bounds.x > parameters.long;
  let blocks = (bounds + vec2u(parameters.block - 1u, 0u)) / parameters.block;
  let pieces = select(1u, 3u, is_huge);
  var total = identity();
  var share = identity();
  for (var piece = 0u; piece < pieces; piece++) {
    var more: u32;
    if (piece == 1u) {
      more = share_of_blocks(blocks);
    } else {
      let at_ends = select(vec2u(bounds.x, blocks.x * parameters.block), vec2u(blocks.y * parameters.block, bounds.y), piece > 0u);
      more = share_of_items(select(bounds, at_ends, is_huge), thread, THREADS);
    }
    // Where the order does not matter, the threads meet only after the last piece.
    if (COMMUTES && piece > 0u) {
      more = combine(share, more);
    }
    share = more;
    if (!COMMUTES || piece == pieces - 1u) {
      offer_to_total(share, THREADS);
      workgroupBarrier();
      if (thread == 0u) {
        more = take_total(THREADS);
      }
      if (thread == 0u) {
        total = combine(total, more);
      }
      workgroupBarrier();
    }
  }
  return total;
}

const HAS_BLOCKS = false;
// What the kernels for short and for long segments share. A dispatch has one stretch of the items, and counts them from
// `parameters.lead` on. Offsets that fall make an empty segment, and those outside the stretch stop at its ends.
fn bounds_of(segment: u32, count: u32) -> vec2u {
  let begin = min(begin_at(segment), count);
  return parameters.lead + vec2u(begin, clamp(end_at(segment), begin, count));
}

// How `threads` threads share `count` things from `first` on: this one's first, its step, and its end. If their order
// matters, each has consecutive ones. Otherwise neighbours have neighbouring ones, which load quicker.
fn share_of(first: u32, count: u32, member: u32, threads: u32) -> vec3u {
  if (COMMUTES) {
    return vec3u(first + member, threads, first + count);
  }
  let each = (count + threads - 1u) / threads;
  return vec3u(first + min(member * each, count), 1u, first + min((member + 1u) * each, count));
}

// The total of this thread's share of the items within `bounds`.
fn share_of_items(bounds: vec2u, member: u32, threads: u32) -> u32 {
  let packs = select(0u, (bounds.y + PACK - 1u) / PACK - bounds.x / PACK, bounds.x < bounds.y);
  let share = share_of(bounds.x / PACK, packs, member, threads);
  var total = identity();
  for (var first = share.x; first < share.z; first += ROUNDS * share.y) {
    { const k = 0u;
      tile_packs[k] = input_load(min(first + k * share.y, share.z - 1u));
    }
{ const k = 1u;
      tile_packs[k] = input_load(min(first + k * share.y, share.z - 1u));
    }
{ const k = 2u;
      tile_packs[k] = input_load(min(first + k * share.y, share.z - 1u));
    }
{ const k = 3u;
      tile_packs[k] = input_load(min(first + k * share.y, share.z - 1u));
    }
    var packs: array<array<u32, PACK>, ROUNDS>;
    { const k = 0u;
      let pack = first + k * share.y;
      let real = pb_low_bits(bounds.y - pack * PACK) & ~pb_low_bits(bounds.x - min(bounds.x, pack * PACK));
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
{ const k = 1u;
      let pack = first + k * share.y;
      let real = pb_low_bits(bounds.y - pack * PACK) & ~pb_low_bits(bounds.x - min(bounds.x, pack * PACK));
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
{ const k = 2u;
      let pack = first + k * share.y;
      let real = pb_low_bits(bounds.y - pack * PACK) & ~pb_low_bits(bounds.x - min(bounds.x, pack * PACK));
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
{ const k = 3u;
      let pack = first + k * share.y;
      let real = pb_low_bits(bounds.y - pack * PACK) & ~pb_low_bits(bounds.x - min(bounds.x, pack * PACK));
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
    
  }
  return total;
}

fn block_at(block: u32) -> u32 { return identity(); }
const ROUNDS = 4u;
const COMMUTES = true;
// A pack as values. Unless it is `whole`, the identity stands in for the items whose bit in `real` is not set.
fn real_values(loaded: input_Loaded, pack: u32, real: u32, whole: bool) -> array<u32, PACK> {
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

fn pack_total(values: array<u32, PACK>) -> u32 {
  {
    var total = values[0];
    { const j = 0u;
      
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
}

fn store_total(segment: u32, total: u32) { store_one(array<u32, 1>(total), segment, 1u); }
fn begin_at(index: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span7_load4((parameters.p7 * 4u) + index * 1u + 0u));
  let limit = pb_u32_to_wide(v0);
  let start = vec4u(parameters.p8, parameters.p9, 0u, 0u);
  if (pb_u32_less(v0, u32()) || pb_wide_less(limit, start)) { return 0u; }
  let left = pb_wide_add(limit, pb_wide_negate(start));
  return select(min(left.x, parameters.count), parameters.count, any(left.yzw != vec3u()));
}
fn end_at(index: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span10_load4((parameters.p10 * 1u) + index * 1u + 0u));
  let limit = pb_u32_to_wide(v0);
  let start = vec4u(parameters.p11, parameters.p12, 0u, 0u);
  if (pb_u32_less(v0, u32()) || pb_wide_less(limit, start)) { return 0u; }
  let left = pb_wide_add(limit, pb_wide_negate(start));
  return select(min(left.x, parameters.count), parameters.count, any(left.yzw != vec3u()));
}
fn count_items() -> u32 { return parameters.count; }
const PACK = 4u;
fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<u32, PACK> {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = bitcast<u32>(loaded.m0[1]);
  let v2 = bitcast<u32>(loaded.m0[2]);
  let v3 = bitcast<u32>(loaded.m0[3]);
  return array<u32, PACK>(pb_operator1(v0),pb_operator1(v1),pb_operator1(v2),pb_operator1(v3));
}
// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

fn scan_step(value: u32, distance: u32, takes_part: bool) -> u32 {
  let earlier = shuffle_value(value, (lane - distance) % LANES);
  var both = value;
  // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
  if (takes_part & (lane >= distance)) {
    both = combine(earlier, value);
  }
  return both;
}

// Right for the first `lanes` of a group that `takes_part`. The others are spared the operator, which may be costly.
fn scan_some_lanes(value: u32, lanes: u32, takes_part: bool) -> u32 {
  var inclusive = value;
  {
    { const step = 0u;
      inclusive = scan_step(inclusive, 1u << step, ((1u << step) < lanes) & takes_part);
    }
{ const step = 1u;
      inclusive = scan_step(inclusive, 1u << step, ((1u << step) < lanes) & takes_part);
    }
{ const step = 2u;
      inclusive = scan_step(inclusive, 1u << step, ((1u << step) < lanes) & takes_part);
    }
{ const step = 3u;
      inclusive = scan_step(inclusive, 1u << step, ((1u << step) < lanes) & takes_part);
    }
{ const step = 4u;
      inclusive = scan_step(inclusive, 1u << step, ((1u << step) < lanes) & takes_part);
    }
  }
  return inclusive;
}

// A total over the workgroup has two steps: offer and take. The caller puts a barrier between them, and another
// before the next offer. It mostly has those barriers anyway.
var<workgroup> group_totals: array<u32, GROUPS>;

// Only the last lane's value counts.
fn offer_group_total(total: u32) {
  if (lane == LANES - 1u) {
    group_totals[group] = total;
  }
}

// Only the first `threads` count. The others must offer the identity.
fn offer_to_total(value: u32, threads: u32) {
  offer_group_total(scan_some_lanes(value, LANES, (threads == THREADS) | (group * LANES < threads)));
}

fn take_total(threads: u32) -> u32 {
  var total = group_totals[0];
  // With a plain bound, Dawn sees that the loop ends, and a compiler can unroll it.
  for (var other = 1u; other < GROUPS; other++) {
    if (other * LANES < threads) {
      total = combine(total, group_totals[other]);
    }
  }
  return total;
}

// Loads a tile. Each thread has ROUNDS packs of PACK items, and neighbouring lanes have neighbouring packs.
// The real items are those from `parameters.lead` to `end`: the first pack starts early, so that packs are aligned.

var<private> tile_packs: array<input_Loaded, ROUNDS>;


fn store_one(results: array<u32, 1>, pack: u32, real: u32) {
  let v0 = pb_operator1(results[0]);
  let v1 = v0;
  if ((real & 1u) != 0u) {
    var value = u32((bitcast<u32>(v1)));
    pb_span13_store4((parameters.p13 * 4u) + pack * 1u + 0u, value);
  }
}
fn identity() -> u32 { return no_items(); }
fn combine(earlier: u32, later: u32) -> u32 { return combine_items(earlier, later); }
fn shuffle_value(value: u32, source: u32) -> u32 { var moved: u32; moved = subgroupShuffle(value, source); return moved; }
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span6_load16((parameters.p6 * 1u) + pack * 1u + 0u)); }
// A workgroup's threads form groups of LANES, which are its subgroups where those are sure to be full.
const GROUPS = THREADS / LANES;

// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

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
