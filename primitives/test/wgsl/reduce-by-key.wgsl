// Kernel 1: reduce by key

diagnostic(off, subgroup_uniformity);
enable subgroups;
struct pb_Parameters { p0: u32, p1: u32, p2: u32, p3: u32, p4: u32, tiles: u32, header: u32, count: u32, lead: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read> pb_chunk2: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> pb_chunk3: array<u32>;
@group(0) @binding(4) var<storage, read_write> pb_chunk4: array<u32>;
@group(0) @binding(5) var<storage, read_write> states: array<atomic<u32>>;
fn pb_span1_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk1[index] = u32(value); } }
fn pb_span0_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)][unit % 4u]; }
fn pb_span0_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span3_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk3[index] = u32(value); } }
fn pb_span4_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk4[index] = u32(value); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)][unit % 4u]; }


// The places of the lowest and the highest bit of a word that is not zero. Dawn spells WGSL's own out in some twenty
// instructions.
fn pb_lowest_bit(word: u32) -> u32 {
  return countOneBits((word - 1u) & ~word);
}

fn pb_u32_equal(a: u32, b: u32) -> bool { return a == b; }
fn pb_u32_add(a: u32, b: u32) -> u32 { return ((a + b) << 0u) >> 0u; }
fn pb_operator0(x: u32) -> u32 {
return (x
);}
fn pb_operator1(a: u32, b: u32) -> u32 {
return (pb_u32_add(a, b)
);}

struct pb_Struct0 { f0: u32, f1: u32 }

fn pb_operator2(a: u32, b: u32) -> bool {
return (pb_u32_equal(a, b)
);}
fn pb_operator2_if(real: bool, a: u32,b: u32) -> bool { return pb_operator2(a,b); }
// Totals within runs of equal keys, in one pass. A tile finds the first key of each run, its head, as `unique` does.
// Then it scans its values as pairs: f0 counts heads, and f1 totals the items since the last.

// A bit for each head of this thread's packs.
var<private> pack_heads: array<u32, ROUNDS>;
var<workgroup> heads_in_tile: u32;

fn find_heads(tile: u32, end: u32) {
  var keys: array<decider_Loaded, ROUNDS>;
  { const k = 0u;
    keys[k] = decider_load(pack_of(tile, k));
  }
{ const k = 1u;
    keys[k] = decider_load(pack_of(tile, k));
  }
  var behind: u32;
  if (lane == 0u) {
    behind = item_before(pack_of(tile, 0u) * PACK);
  }
  load_tile(tile);
  { const k = 0u;
    let pack = pack_of(tile, k);
    let real = real_in(pack, end);
    pack_heads[k] = (kept_bits(keys[k], pack, real, &behind) | u32(KEEPS_FIRST && k == 0u && pack == 0u)) & real;
  }
{ const k = 1u;
    let pack = pack_of(tile, k);
    let real = real_in(pack, end);
    pack_heads[k] = (kept_bits(keys[k], pack, real, &behind) | u32(KEEPS_FIRST && k == 0u && pack == 0u)) & real;
  }
}

// The total of some items of another, whole tile. Slow but small, since it seldom runs.
fn recompute(begin: u32, end: u32) -> pb_Struct0 {
  var total = identity();
  for (var item = begin; item < end; item++) {
    let is_head = keeps(true, item_before(item), item_at(item)) | (KEEPS_FIRST && item == 0u);
    total = combine(total, pb_Struct0(u32(is_head), value_at(item)));
  }
  return total;
}

fn work(tile: u32) {
  let carry = carried_run();
  let opened = open_tile(tile, carry.f0);
  if (!opened.has_work) {
    
    return;
  }
  let count = opened.count;
  find_heads(tile, count);
  offer_tile(tile, count);
  open_states();
  workgroupBarrier();
  let total = scan_groups();
  if (thread == 0u) {
    tell_total(tile, total);
    heads_in_tile = total.f0;
  }

  var before = tell_all(before_tile(tile));
  var heads: u32;
  {
    heads = workgroupUniformLoad(&heads_in_tile);
  }
  if (thread == 0u) {
    tell_inclusive(tile, before, total);
  }
  close_states(tile);
  
  if (thread == 0u && tile == last_tile(count)) {
    let after = combine(before, total);
    finish_partition(after.f0);
    leave_run(after);
    finish_input(after);
  }
  if (!ONLY_TOTALS) {
    write_results(tile, count, heads, before.f0, combine(before, before_groups[group]));
  }
}

const ROUNDS = 2u;
const ONLY_TOTALS = false;
// Long inputs run as several partitions. Each leaves the number kept so far, the carry, in the header of the next.

struct Opened {
  has_work: bool,
  // The items of the partition.
  count: u32,
}

// Without items, the first tile still passes the count on.
fn last_tile(count: u32) -> u32 {
  return (max(count, 1u) - 1u) / TILE;
}

fn open_tile(tile: u32, carry: u32) -> Opened {
  // The host cannot know which chunks of a long output the carry points into, so it tries each pair that it may.
  
  let count = count_uniformly(thread);
  
  item_count = count;
  request_states(tile);
  return Opened(true, count);
}

// The decider is the array that says which items stay: the flags, the keys, or the items themselves.

// The items of the partition. No operator sees any beyond them.
var<private> item_count: u32;

fn item_at(item: u32) -> u32 {
  return single_items(single_load(item), item, u32(item < item_count))[0];
}

// For the very first item this is arbitrary: that one stays regardless.
fn item_before(item: u32) -> u32 {
  
  return item_at(max(item, 1u) - 1u);
}

// The first sweep of a scan through a loaded tile. The algorithm totals each pack, in `total_of(tile, round, end)`.

// What comes before each pack in its group's part of the tile.
var<private> in_group: array<pb_Struct0, ROUNDS>;

// A barrier and `scan_groups` follow.
fn offer_tile(tile: u32, end: u32) {
  var of_group: pb_Struct0;
  { const k = 0u;
    let of_round = scan_group(total_of(tile, k, end));
    {
      in_group[k] = of_round.before;
      of_group = of_round.total;
    }
  }
{ const k = 1u;
    let of_round = scan_group(total_of(tile, k, end));
    {
      in_group[k] = combine(of_group, of_round.before);
      of_group = combine(of_group, of_round.total);
    }
  }
  offer_group_total(of_group);
}

var<workgroup> shared_before: pb_Struct0;

// Thread 0 tells the others what comes before the tile. They may then read `before_groups` too.
fn tell_all(before: pb_Struct0) -> pb_Struct0 {
  if (thread == 0u) {
    shared_before = before;
  }
  workgroupBarrier();
  return shared_before;
}

// Decoupled look-back with a fallback (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025), for one value a tile.
// The first WINDOW threads each poll one earlier tile, in the tiles' order. The first SUMMERS total what they found, or a late
// tile, in the same code, since a cold kernel waits for each kilobyte.

// The nearest tile of a window that ends the walk through it: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
// The same as a plain word, for workgroupUniformLoad.
var<workgroup> agreed_stop: u32;

// One thread calls these two, the first as early as it can.
fn post_total(tile: u32, total: pb_Struct0) {
  post(tile, 0u, OWN, total);
}

fn post_inclusive(tile: u32, before: pb_Struct0, total: pb_Struct0) {
  post(tile, 0u, INCLUSIVE, combine(before, total));
}

// WebGPU does not promise that an earlier workgroup runs while this one waits, so this one does its work.
fn share_of_late(tile: u32) -> pb_Struct0 {
  const SHARE = (TILE + SUMMERS - 1u) / SUMMERS;
  return recompute(tile * TILE + min(thread * SHARE, TILE), tile * TILE + min((thread + 1u) * SHARE, TILE));
}

// What a thread adds to a round through the window before the tile `end`.
fn share_of_window(end: u32, patience: u32) -> pb_Struct0 {
  let reach = end + thread + 1u - WINDOW;
  // Without a value of its own, a variable in a loop has been seen to keep that of the round before.
  var state = State(0u, identity());
  if (thread < WINDOW && end + thread >= WINDOW) {
    state = poll(reach - 1u, 0u, patience);
    if (state.status == 0u || state.status == INCLUSIVE) {
      atomicMax(&nearest_stop, reach * 2u + u32(state.status != 0u));
    }
  }
  workgroupBarrier();
  let nearest = atomicLoad(&nearest_stop);
  if (thread == 0u) {
    agreed_stop = nearest;
  }
  if (state.status == 0u || reach < nearest / 2u) {
    state.value = identity();
  }
  return state.value;
}

// Only thread 0 gets it.
fn total_before(tile: u32) -> pb_Struct0 {
  var patience = PATIENCE;
  var before = identity();
  // The tiles from `end` on are in `before`: in that of thread 0, or if DEFERRED in those of all threads.
  // Every round ends the walk, passes a window, finds a late tile, or totals it.
  var end = tile;
  var is_late = false;
  while (end > 0u) {
    var found: pb_Struct0;
    if (is_late) {
      found = share_of_late(end - 1u);
      atomicStore(&nearest_stop, 0u);
      workgroupBarrier();
    } else {
      found = share_of_window(end, patience);
    }
    if (!DEFERRED) {
      offer_to_total(found, SUMMERS);
    }
    let stop = workgroupUniformLoad(&agreed_stop);
    if (!DEFERRED) {
      found = take_total(SUMMERS);
      if (is_late && thread == 0u) {
        post(end - 1u, 0u, HELPED, found);
      }
    }
    before = combine(found, before);
    if (is_late) {
      end--;
      is_late = false;
    } else if (stop == 0u) {
      end -= min(end, WINDOW);
    } else {
      is_late = stop % 2u == 0u;
      end = select(0u, stop / 2u, is_late);
      patience = 1u;
    }
  }
  
  return before;
}

fn value_at(position: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span2_load4((parameters.p2 * 4u) + position * 1u + 0u));
  return pb_operator0(v0);
}
fn carried_run() -> pb_Struct0 { return pb_Struct0(carried_count(), no_items()); }
fn leave_run(run: pb_Struct0) {  }
fn tell_total(tile: u32, total: pb_Struct0) { post_total(tile, total); }
fn before_tile(tile: u32) -> pb_Struct0 { return total_before(tile); }
fn tell_inclusive(tile: u32, before: pb_Struct0, total: pb_Struct0) { post_inclusive(tile, before, total); }
// The second sweep of a reduce by key. At each head the run before it is complete. The heads gather in the slots of
// workgroup memory, a window at a time, so that their keys and those totals leave side by side.
const SLOTS = THREADS * SLOTS_OF_THREAD;

// The head before the window, the item of each slot's head, and one word for those of other windows.
var<workgroup> gathered_heads: array<u32, SLOTS + 2u>;

fn head_in(slot: u32) -> u32 {
  return gathered_heads[slot + 1u];
}

// `slot` is that of the pack's first head.
fn gather_heads(pack: u32, heads: u32, slot: u32) {
  var next = slot + 1u;
  for (var left = heads; left != 0u; left &= left - 1u) {
    gathered_heads[min(next, SLOTS + 1u)] = pack * PACK + pb_lowest_bit(left);
    next++;
  }
}

// The very last run has no head after it.
fn finish_input(all: pb_Struct0) {
  if (ENDS_INPUT && !ONLY_TOTALS && all.f0 > 0u) {
    store_last(array<u32, 1>(all.f1), all.f0 - skipped_totals(), 1u);
  }
}

// The very first head has no run before it.
fn skipped_totals() -> u32 {
  return max(least_carry(), 1u);
}

fn write_results(tile: u32, count: u32, all_heads: u32, heads_before: u32, before_group: pb_Struct0) {
  for (var done = 0u; done < all_heads; done += SLOTS) {
    if (done > 0u) {
      workgroupBarrier();
    }
    let first = heads_before + done;
    { const k = 0u;
      // This adds 0, but keeps a compiler from working out every item's total before the loop, in a register each.
      let heads = pack_heads[k] + done * parameters.lead;
      if (heads != 0u) {
        let before = combine(before_group, in_group[k]);
        gather_heads(pack_of(tile, k), heads, before.f0 - first);
        gather_totals(tile, k, count, heads, pb_Struct0(before.f0 - first, before.f1));
      }
    }
{ const k = 1u;
      // This adds 0, but keeps a compiler from working out every item's total before the loop, in a register each.
      let heads = pack_heads[k] + done * parameters.lead;
      if (heads != 0u) {
        let before = combine(before_group, in_group[k]);
        gather_heads(pack_of(tile, k), heads, before.f0 - first);
        gather_totals(tile, k, count, heads, pb_Struct0(before.f0 - first, before.f1));
      }
    }
    workgroupBarrier();
    let slots = min(all_heads - done, SLOTS);
    keys_drain(first - least_carry(), 0u, slots);
    totals_drain(first - skipped_totals(), u32(first == 0u), slots);
  }
}

const PACK = 16u;
const KEEPS_FIRST = true;
fn least_carry() -> u32 { return 0u; }
fn finish_partition(kept: u32) {
  let v0 = kept;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span4_store4((parameters.p4 * 4u) + 0u * 1u + 0u, value);
  }
}

fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
const DECIDER_PACK = 16u;
const COMPARES = true;
struct decider_Loaded { m0: vec4u, m1: vec4u, m2: vec4u, m3: vec4u }
fn decider_load(pack: u32) -> decider_Loaded { return decider_Loaded(pb_span0_load16((parameters.p0 * 1u) + pack * 4u + 0u), pb_span0_load16((parameters.p0 * 1u) + pack * 4u + 1u), pb_span0_load16((parameters.p0 * 1u) + pack * 4u + 2u), pb_span0_load16((parameters.p0 * 1u) + pack * 4u + 3u)); }
struct single_Loaded { m0: u32 }
fn single_load(pack: u32) -> single_Loaded { return single_Loaded(pb_span0_load4((parameters.p0 * 4u) + pack * 1u + 0u)); }
fn decider_items(loaded: decider_Loaded, pack: u32, real: u32) -> array<u32, 16> {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = bitcast<u32>(loaded.m0[1]);
  let v2 = bitcast<u32>(loaded.m0[2]);
  let v3 = bitcast<u32>(loaded.m0[3]);
  let v4 = bitcast<u32>(loaded.m1[0]);
  let v5 = bitcast<u32>(loaded.m1[1]);
  let v6 = bitcast<u32>(loaded.m1[2]);
  let v7 = bitcast<u32>(loaded.m1[3]);
  let v8 = bitcast<u32>(loaded.m2[0]);
  let v9 = bitcast<u32>(loaded.m2[1]);
  let v10 = bitcast<u32>(loaded.m2[2]);
  let v11 = bitcast<u32>(loaded.m2[3]);
  let v12 = bitcast<u32>(loaded.m3[0]);
  let v13 = bitcast<u32>(loaded.m3[1]);
  let v14 = bitcast<u32>(loaded.m3[2]);
  let v15 = bitcast<u32>(loaded.m3[3]);
  return array<u32, 16>(v0,v1,v2,v3,v4,v5,v6,v7,v8,v9,v10,v11,v12,v13,v14,v15);
}
fn single_items(loaded: single_Loaded, pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(loaded.m0);
  return array<u32, 1>(v0);
}

fn keeps(real: bool, previous: u32, item: u32) -> bool { return !pb_operator2_if(real, previous, item); }
// The item before `item`, which starts this lane's pack. `last` ends that pack. `behind` holds that answer for
// lane 0, whose neighbour is the last lane of the round before, and is updated for the next round.
fn neighbour(item: u32, last: u32, behind: ptr<function, u32>) -> u32 {
  // The choice comes after the shuffle: NVIDIA's compiler has broken subgroup operations on a value chosen by lane.
  let rotated = shuffle_decider(last, (lane + LANES - 1u) % LANES);
  var previous = rotated;
  if (lane == 0u) {
    previous = *behind;
  }
  *behind = rotated;
  return previous;
}

fn carried_count() -> u32 { return 0u; }
// A bit for each item of a pack that stays. Those of items that are not `real` are arbitrary.
fn kept_bits(loaded: decider_Loaded, pack: u32, real: u32, behind: ptr<function, u32>) -> u32 {
  let items = decider_items(loaded, pack, real);
  var previous: u32;
  if (COMPARES) {
    previous = neighbour(pack * DECIDER_PACK, items[DECIDER_PACK - 1u], behind);
  }
  var bits = 0u;
  { const j = 0u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 1u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 2u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 3u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 4u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 5u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 6u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 7u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 8u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 9u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 10u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 11u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 12u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 13u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 14u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
{ const j = 15u;
    bits |= select(0u, 1u << j, keeps((real & (1u << j)) != 0u, previous, items[j]));
    previous = items[j];
  }
  return bits;
}

// A pack as values. Unless it is `whole`, the identity stands in for the items whose bit in `real` is not set.
fn real_values(loaded: input_Loaded, pack: u32, real: u32, whole: bool) -> array<pb_Struct0, PACK> {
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
{ const j = 4u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 5u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 6u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 7u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 8u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 9u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 10u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 11u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 12u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 13u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 14u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
{ const j = 15u;
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
  }
  return values;
}

fn pack_values(loaded: input_Loaded, pack: u32, end: u32, whole: bool) -> array<pb_Struct0, PACK> {
  var real = 0xffffffffu;
  if (!whole) {
    real = real_in(pack, end);
  }
  return real_values(loaded, pack, real, whole);
}

const WINDOW = 64u;
const SUMMERS = 64u;
const DEFERRED = false;
// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

// What the earlier lanes have, and what all do.
struct Scanned {
  before: pb_Struct0,
  total: pb_Struct0,
}

// A subgroup skips the shuffles that it does not need, which leaves the multiprocessor to the one that all wait for.
// Other groups shuffle with barriers, so the code behind this must do no harm where it is not needed.
fn group_runs(is_needed: bool) -> bool {
  {
    return is_needed;
  }
}

fn scan_step(value: pb_Struct0, distance: u32, takes_part: bool) -> pb_Struct0 {
  let earlier = shuffle_value(value, (lane - distance) % LANES);
  var both = value;
  // With && here, NVIDIA's compiler made a scan of bytes a fifth slower.
  if (takes_part & (lane >= distance)) {
    both = combine(earlier, value);
  }
  return both;
}

// Inclusive, and right for the first `lanes` that `takes_part`. The others are spared the operator, which may be costly.
fn scan_lanes(value: pb_Struct0, lanes: u32, takes_part: bool) -> pb_Struct0 {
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

fn scan_group(value: pb_Struct0) -> Scanned {
  let inclusive = scan_lanes(value, LANES, true);
  var before = shuffle_value(inclusive, (lane - 1u) % LANES);
  if (lane == 0u) {
    before = identity();
  }
  return Scanned(before, shuffle_value(inclusive, LANES - 1u));
}

// A total over the workgroup has two steps: offer and take. The caller puts a barrier between them, and another
// before the next offer. It mostly has those barriers anyway.
var<workgroup> group_totals: array<pb_Struct0, GROUPS>;

// Only the last lane's value counts.
fn offer_group_total(total: pb_Struct0) {
  if (lane == LANES - 1u) {
    group_totals[group] = total;
  }
}

// Only the first `threads` count. The others must offer the identity.
fn offer_to_total(value: pb_Struct0, threads: u32) {
  let counts = (threads == THREADS) | (group * LANES < threads);
  if (group_runs(counts)) {
    offer_group_total(scan_lanes(value, LANES, counts));
  }
}

// Only thread 0 gets it.
fn take_total(threads: u32) -> pb_Struct0 {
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

// What the groups before each one offered, and then what all did. A barrier must follow `scan_groups`.
var<workgroup> before_groups: array<pb_Struct0, GROUPS + 1u>;

// Thread 0 gets the total at once.
fn scan_groups() -> pb_Struct0 {
  var total = identity();
  if (thread == 0u) {
    before_groups[0] = total;
  }
  {
    if (group_runs(group == 0u)) {
      let inclusive = scan_lanes(group_totals[min(lane, GROUPS - 1u)], GROUPS, thread < GROUPS);
      if (thread < GROUPS) {
        before_groups[thread + 1u] = inclusive;
      }
      total = shuffle_value(inclusive, GROUPS - 1u);
    }
  }
  return total;
}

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
  value: pb_Struct0,
}

fn state_index(tile: u32, digit: u32) -> u32 {
  return first_state() + tile * STATE_STRIDE + digit * STATE_WORDS;
}

fn post(tile: u32, digit: u32, status: u32, value: pb_Struct0) {
  // SILENT makes tiles act as if they were never scheduled, which no device does on request.
  
  let at = state_index(tile, digit);
  let words = encode_state(value);
  { const w = 0u;
    atomicMax(&states[at + w], status | words[w]);
  }
{ const w = 1u;
    atomicMax(&states[at + w], status | words[w]);
  }
{ const w = 2u;
    atomicMax(&states[at + w], status | words[w]);
  }
}

fn poll(tile: u32, digit: u32, patience: u32) -> State {
  let at = state_index(tile, digit);
  var words: array<u32, STATE_WORDS>;
  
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
{ const w = 2u;
      words[w] = atomicLoad(&states[at + w]);
      differing |= words[w] ^ words[0];
    }
    status = select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS);
  }
  return State(status, decode_state(words));
}

const SLOTS_OF_THREAD = 4u;
const ENDS_INPUT = true;
// For each slot the total of the run before its head. The last takes those of other windows.
var<workgroup> run_totals: array<u32, SLOTS + 1u>;

fn total_in(slot: u32) -> u32 {
  return run_totals[slot];
}

// `before` has the slot of the pack's first head, and the total of the run that is open at its start.
fn gather_totals(tile: u32, round: u32, end: u32, heads: u32, before: pb_Struct0) {
  let items = values_of(tile, round, end);
  var slot = before.f0;
  var total = before.f1;
  { const j = 0u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 1u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 2u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 3u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 4u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 5u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 6u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 7u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 8u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 9u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 10u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 11u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 12u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 13u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 14u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 15u;
    if ((heads & (1u << j)) != 0u) {
      run_totals[min(slot, SLOTS)] = total;
      slot++;
    }
    {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
  // Held totals start with the pack.
  
}

// Writes an output's part of a window, in packs of whole words. `origin` is the position of slot 0.
fn keys_drain(origin: u32, first_slot: u32, slots: u32) {
  let begin = origin + first_slot;
  let end = origin + slots;
  let first_whole = (begin + keys_PACK - 1u) / keys_PACK;
  if (first_whole + thread < end / keys_PACK) {
    // Without a branch the loads overlap.
    var packs: array<keys_pack_Loaded, keys_ROUNDS>;
    { const k = 0u;
      packs[k] = keys_pack_load(min(first_whole + k * THREADS + thread, end / keys_PACK - 1u) * keys_PACK - origin);
    }
{ const k = 1u;
      packs[k] = keys_pack_load(min(first_whole + k * THREADS + thread, end / keys_PACK - 1u) * keys_PACK - origin);
    }
{ const k = 2u;
      packs[k] = keys_pack_load(min(first_whole + k * THREADS + thread, end / keys_PACK - 1u) * keys_PACK - origin);
    }
{ const k = 3u;
      packs[k] = keys_pack_load(min(first_whole + k * THREADS + thread, end / keys_PACK - 1u) * keys_PACK - origin);
    }
    { const k = 0u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / keys_PACK) {
        keys_pack_store(packs[k], pack * keys_PACK - origin, pack);
      }
    }
{ const k = 1u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / keys_PACK) {
        keys_pack_store(packs[k], pack * keys_PACK - origin, pack);
      }
    }
{ const k = 2u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / keys_PACK) {
        keys_pack_store(packs[k], pack * keys_PACK - origin, pack);
      }
    }
{ const k = 3u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / keys_PACK) {
        keys_pack_store(packs[k], pack * keys_PACK - origin, pack);
      }
    }
  }
  // The words at the two ends are shared with other windows or tiles. A thread takes one of their items.
  let in_front = min(first_whole * keys_PACK, end) - begin;
  let position = select(max(first_whole, end / keys_PACK) * keys_PACK - in_front, begin, thread < in_front) + thread;
  
}

// Writes an output's part of a window, in packs of whole words. `origin` is the position of slot 0.
fn totals_drain(origin: u32, first_slot: u32, slots: u32) {
  let begin = origin + first_slot;
  let end = origin + slots;
  let first_whole = (begin + totals_PACK - 1u) / totals_PACK;
  if (first_whole + thread < end / totals_PACK) {
    // Without a branch the loads overlap.
    var packs: array<totals_pack_Loaded, totals_ROUNDS>;
    { const k = 0u;
      packs[k] = totals_pack_load(min(first_whole + k * THREADS + thread, end / totals_PACK - 1u) * totals_PACK - origin);
    }
{ const k = 1u;
      packs[k] = totals_pack_load(min(first_whole + k * THREADS + thread, end / totals_PACK - 1u) * totals_PACK - origin);
    }
{ const k = 2u;
      packs[k] = totals_pack_load(min(first_whole + k * THREADS + thread, end / totals_PACK - 1u) * totals_PACK - origin);
    }
{ const k = 3u;
      packs[k] = totals_pack_load(min(first_whole + k * THREADS + thread, end / totals_PACK - 1u) * totals_PACK - origin);
    }
    { const k = 0u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / totals_PACK) {
        totals_pack_store(packs[k], pack * totals_PACK - origin, pack);
      }
    }
{ const k = 1u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / totals_PACK) {
        totals_pack_store(packs[k], pack * totals_PACK - origin, pack);
      }
    }
{ const k = 2u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / totals_PACK) {
        totals_pack_store(packs[k], pack * totals_PACK - origin, pack);
      }
    }
{ const k = 3u;
      let pack = first_whole + k * THREADS + thread;
      if (pack < end / totals_PACK) {
        totals_pack_store(packs[k], pack * totals_PACK - origin, pack);
      }
    }
  }
  // The words at the two ends are shared with other windows or tiles. A thread takes one of their items.
  let in_front = min(first_whole * totals_PACK, end) - begin;
  let position = select(max(first_whole, end / totals_PACK) * totals_PACK - in_front, begin, thread < in_front) + thread;
  
}


fn store_last(results: array<u32, 1>, pack: u32, real: u32) {
  let v0 = pb_operator0(results[0]);
  let v1 = v0;
  if ((real & 1u) != 0u) {
    var value = u32((bitcast<u32>(v1)));
    pb_span3_store4((parameters.p3 * 4u) + pack * 1u + 0u, value);
  }
}
fn shuffle_decider(value: u32, source: u32) -> u32 { var moved: u32; moved = subgroupShuffle(value, source); return moved; }
fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<pb_Struct0, PACK> {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = bitcast<u32>(loaded.m0[1]);
  let v2 = bitcast<u32>(loaded.m0[2]);
  let v3 = bitcast<u32>(loaded.m0[3]);
  let v4 = bitcast<u32>(loaded.m1[0]);
  let v5 = bitcast<u32>(loaded.m1[1]);
  let v6 = bitcast<u32>(loaded.m1[2]);
  let v7 = bitcast<u32>(loaded.m1[3]);
  let v8 = bitcast<u32>(loaded.m2[0]);
  let v9 = bitcast<u32>(loaded.m2[1]);
  let v10 = bitcast<u32>(loaded.m2[2]);
  let v11 = bitcast<u32>(loaded.m2[3]);
  let v12 = bitcast<u32>(loaded.m3[0]);
  let v13 = bitcast<u32>(loaded.m3[1]);
  let v14 = bitcast<u32>(loaded.m3[2]);
  let v15 = bitcast<u32>(loaded.m3[3]);
  return array<pb_Struct0, PACK>(pb_Struct0(0u, pb_operator0(v0)),pb_Struct0(0u, pb_operator0(v1)),pb_Struct0(0u, pb_operator0(v2)),pb_Struct0(0u, pb_operator0(v3)),pb_Struct0(0u, pb_operator0(v4)),pb_Struct0(0u, pb_operator0(v5)),pb_Struct0(0u, pb_operator0(v6)),pb_Struct0(0u, pb_operator0(v7)),pb_Struct0(0u, pb_operator0(v8)),pb_Struct0(0u, pb_operator0(v9)),pb_Struct0(0u, pb_operator0(v10)),pb_Struct0(0u, pb_operator0(v11)),pb_Struct0(0u, pb_operator0(v12)),pb_Struct0(0u, pb_operator0(v13)),pb_Struct0(0u, pb_operator0(v14)),pb_Struct0(0u, pb_operator0(v15)));
}
// Loads a tile. Each thread has ROUNDS packs of PACK items, and neighbouring lanes have neighbouring packs.
// The real items are those from `parameters.lead` to `end`: the first pack starts early, so that packs are aligned.

var<private> tile_packs: array<input_Loaded, ROUNDS>;

fn pack_of(tile: u32, round: u32) -> u32 {
  return tile * (THREADS * ROUNDS) + slot_of(ROUNDS, round) * LANES + lane;
}

// A bit for each real item of a pack.
fn real_in(pack: u32, end: u32) -> u32 {
  let items = min(end - min(end, pack * PACK), PACK);
  let after_lead = select(0xffffffffu, 0xffffffffu << parameters.lead, pack == 0u);
  return select((1u << items) - 1u, 0xffffffffu, PACK == 32u && items == 32u) & after_lead;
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
}

const BY_LANE = true;
const FEW_GROUPS = 8u;
fn identity() -> pb_Struct0 { return pb_Struct0(0u, no_items()); }
fn combine(earlier: pb_Struct0, later: pb_Struct0) -> pb_Struct0 {
  var total = combine_items(earlier.f1, later.f1); if (later.f0 > 0u) { total = later.f1; }
  return pb_Struct0(earlier.f0 + later.f0, total);
}
fn shuffle_value(value: pb_Struct0, source: u32) -> pb_Struct0 { var moved: pb_Struct0; moved.f0 = subgroupShuffle(value.f0, source); moved.f1 = subgroupShuffle(value.f1, source); return moved; }
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = subgroupBroadcastFirst(index / LANES) & 7u;
  lane = index % LANES;
  work(workgroup.x);
}
const STATE_WORDS = 3u;
const STATE_STRIDE = 32u;
const HEADER_WORDS = 32u;
const PATIENCE = 128u;
// States that were cleared before the dispatch. Before them lies a header, for what the dispatch before left.

fn first_state() -> u32 {
  return parameters.header + HEADER_WORDS;
}

fn request_states(tile: u32) {}

fn open_states() {}

fn close_states(tile: u32) {}

fn encode_state(value: pb_Struct0) -> array<u32, STATE_WORDS> { return array<u32, STATE_WORDS>((bitcast<u32>(value.f0)) & VALUE_BITS,(bitcast<u32>(value.f1)) & VALUE_BITS,0u | (((bitcast<u32>(value.f0)) >> 30u) << 0u) | (((bitcast<u32>(value.f1)) >> 30u) << 2u)); }
fn decode_state(words: array<u32, STATE_WORDS>) -> pb_Struct0 { return pb_Struct0(bitcast<u32>(((words[0] & VALUE_BITS) | ((words[2] >> 0u) << 30u))),bitcast<u32>(((words[1] & VALUE_BITS) | ((words[2] >> 2u) << 30u)))); }
// The values of a pack, of which only f1 is set. Those past the end come after all real ones, so they show in no
// result of the second sweep. Only a user's operator must be kept from them.
fn values_of(tile: u32, round: u32, end: u32) -> array<pb_Struct0, PACK> {
  let pack = pack_of(tile, round);
  return real_values(tile_packs[round], pack, real_in(pack, end), TAKES_ANY_BITS);
}

// The total of a run up to and with `item`, the j-th of a pack.
fn with_item(total: u32, item: u32, heads: u32, j: u32) -> u32 {
  var result = combine_items(total, item);
  if ((heads & (1u << j)) != 0u) {
    result = item;
  }
  return result;
}

fn total_among(items: array<pb_Struct0, PACK>, heads: u32) -> pb_Struct0 {
  var total = items[0].f1;
  { const j = 0u;
    
  }
{ const j = 1u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 2u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 3u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 4u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 5u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 6u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 7u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 8u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 9u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 10u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 11u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 12u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 13u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 14u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
{ const j = 15u;
    if (j > 0u) {
      total = with_item(total, items[j].f1, heads, j);
    }
  }
  return pb_Struct0(countOneBits(heads), total);
}

fn total_of(tile: u32, round: u32, end: u32) -> pb_Struct0 {
  let pack = pack_of(tile, round);
  let heads = pack_heads[round];
  if (is_whole(tile, end)) {
    // With one path for both, a compiler would run the masking of a last tile in every tile.
    return total_among(pack_values(tile_packs[round], pack, end, true), heads);
  } else {
    return total_among(pack_values(tile_packs[round], pack, end, false), heads);
  }
}

const keys_PACK = 1u;
const keys_ROUNDS = 4u;
struct keys_pack_Loaded { m0: u32 }
fn keys_pack_load(pack: u32) -> keys_pack_Loaded { return keys_pack_Loaded(pb_span0_load4((parameters.p0 * 4u) + head_in(pack + 0u) * 1u + 0u)); }
fn keys_pack_store(loaded: keys_pack_Loaded, pack: u32, destination: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(loaded.m0);
    pb_span1_store4((parameters.p1 * 4u) + destination * 1u + 0u, value);
  }
}
const totals_PACK = 1u;
const totals_ROUNDS = 4u;
struct totals_pack_Loaded { nothing: u32 }
fn totals_pack_load(pack: u32) -> totals_pack_Loaded { return totals_pack_Loaded(); }
fn totals_pack_store(loaded: totals_pack_Loaded, pack: u32, destination: u32) {
  let v0 = pb_operator0(total_in(pack + 0u));
  let v1 = v0;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v1)));
    pb_span3_store4((parameters.p3 * 4u) + destination * 1u + 0u, value);
  }
}
const TILE = 8192u;
struct input_Loaded { m0: vec4u, m1: vec4u, m2: vec4u, m3: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span2_load16((parameters.p2 * 1u) + pack * 4u + 0u), pb_span2_load16((parameters.p2 * 1u) + pack * 4u + 1u), pb_span2_load16((parameters.p2 * 1u) + pack * 4u + 2u), pb_span2_load16((parameters.p2 * 1u) + pack * 4u + 3u)); }
fn no_items() -> u32 { return u32(); }
fn combine_items(earlier: u32, later: u32) -> u32 {
  let both = pb_operator1(earlier, later);
  return both;
}
const TAKES_ANY_BITS = true;
