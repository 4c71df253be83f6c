// Kernel 1: segmented reduce: single

diagnostic(off, subgroup_uniformity);
enable subgroups;
struct pb_Parameters { lead: u32, segments: u32, short: u32, each: u32, p4: u32, p5: u32, p6: u32, p7: u32, p8: u32, p9: u32, p10: u32, p11: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span11_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span5_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span8_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span4_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }

fn pb_u32_add(a: u32, b: u32) -> u32 { return ((a + b) << 0u) >> 0u; }
fn pb_operator0(a: u32, b: u32) -> u32 {
return (pb_u32_add(a, b)
);}
fn pb_operator1(x: u32) -> u32 {
return (x
);}
// Each workgroup totals one segment.
fn work_on_segments(workgroup: u32) {
  work_on_segment(workgroup, uniform_bounds(workgroup));
}



fn total_of_threads(share: u32) -> u32 {
  {
    offer_to_total(share, THREADS);
    workgroupBarrier();
    let total = take_total(THREADS);
    workgroupBarrier();
    return total;
  }
}

fn total_of(bounds: vec2u) -> u32 {
  return total_of_threads(share_of_items(bounds, thread, THREADS));
}

fn work_on_segment(segment: u32, bounds: vec2u) {
  if (!is_left_to_blocks(segment, bounds)) {
    let total = total_of(bounds);
    if (thread == 0u) {
      store_total(segment, total);
    }
  }
}

var<workgroup> shared_bounds: vec2u;

fn uniform_bounds(segment: u32) -> vec2u {
  if (thread == 0u) {
    shared_bounds = bounds_of(segment, count_items());
  }
  return workgroupUniformLoad(&shared_bounds);
}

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

// A bit for each item of a pack that lies within `bounds`. The pack must reach them, unless it is short.
fn real_within(bounds: vec2u, pack: u32) -> u32 {
  {
    var real = 0u;
    { const j = 0u;
      real |= select(0u, 1u << j, pack * PACK + j - bounds.x < bounds.y - bounds.x);
    }
{ const j = 1u;
      real |= select(0u, 1u << j, pack * PACK + j - bounds.x < bounds.y - bounds.x);
    }
{ const j = 2u;
      real |= select(0u, 1u << j, pack * PACK + j - bounds.x < bounds.y - bounds.x);
    }
{ const j = 3u;
      real |= select(0u, 1u << j, pack * PACK + j - bounds.x < bounds.y - bounds.x);
    }
    return real;
  }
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
      let real = real_within(bounds, pack);
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
{ const k = 1u;
      let pack = first + k * share.y;
      let real = real_within(bounds, pack);
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
{ const k = 2u;
      let pack = first + k * share.y;
      let real = real_within(bounds, pack);
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
{ const k = 3u;
      let pack = first + k * share.y;
      let real = real_within(bounds, pack);
      if (pack < share.z) {
        total = combine(total, pack_total(real_values(tile_packs[k], pack, real, false)));
      }
    }
    
  }
  return total;
}

fn is_left_to_blocks(segment: u32, bounds: vec2u) -> bool { return false; }
fn work(workgroup: u32) { work_on_segments(workgroup); }
const ROUNDS = 4u;
const PACK = 4u;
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
  let v0 = bitcast<u32>(pb_span5_load4((parameters.p5 * 4u) + index * 1u + 0u));
  let limit = u32(max(v0, 0));
  return select(min(limit - min(limit, parameters.p6), parameters.count), 0u, parameters.p7 != 0u);
}
fn end_at(index: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span8_load4((parameters.p8 * 1u) + index * 1u + 0u));
  let limit = u32(max(v0, 0));
  return select(min(limit - min(limit, parameters.p9), parameters.count), 0u, parameters.p10 != 0u);
}
fn count_items() -> u32 { return parameters.count; }
fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<u32, PACK> {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = bitcast<u32>(loaded.m0[1]);
  let v2 = bitcast<u32>(loaded.m0[2]);
  let v3 = bitcast<u32>(loaded.m0[3]);
  return array<u32, PACK>(pb_operator1(v0),pb_operator1(v1),pb_operator1(v2),pb_operator1(v3));
}


// A subgroup skips the shuffles that it does not need, which leaves the multiprocessor to the one that all wait for.
// Other groups shuffle with barriers, so the code behind this must do no harm where it is not needed.
fn group_runs(is_needed: bool) -> bool {
  {
    return is_needed;
  }
}

fn scan_step(value: u32, distance: u32, takes_part: bool) -> u32 {
  let earlier = shuffle_value(value, (lane - distance) % LANES);
  var both = value;
  // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
  if (takes_part & (lane >= distance)) {
    both = combine(earlier, value);
  }
  return both;
}

// Inclusive, and right for the first `lanes` that `takes_part`. The others are spared the operator, which may be costly.
fn scan_lanes(value: u32, lanes: u32, takes_part: bool) -> u32 {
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
  let counts = (threads == THREADS) | (group * LANES < threads);
  if (group_runs(counts)) {
    offer_group_total(scan_lanes(value, LANES, counts));
  }
}

// Only thread 0 gets it.
fn take_total(threads: u32) -> u32 {
  let groups = (threads + LANES - 1u) / LANES;
  var total = identity();
  if (BY_LANE && groups > FEW_GROUPS) {
    if (group_runs(group == 0u)) {
      total = shuffle_value(scan_lanes(group_totals[min(lane, GROUPS - 1u)], groups, thread < groups), groups - 1u);
    }
  } else if (thread == 0u) {
    total = group_totals[0];
    // With a plain bound, Dawn sees that the loop ends, and a compiler can unroll it.
    for (var other = 1u; other < GROUPS; other++) {
      if (other < groups) {
        total = combine(total, group_totals[other]);
      }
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
    pb_span11_store4((parameters.p11 * 4u) + pack * 1u + 0u, value);
  }
}
const BY_LANE = true;
const FEW_GROUPS = 16u;
fn identity() -> u32 { return no_items(); }
fn combine(earlier: u32, later: u32) -> u32 { return combine_items(earlier, later); }
fn shuffle_value(value: u32, source: u32) -> u32 { var moved: u32; moved = subgroupShuffle(value, source); return moved; }
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u)); }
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
