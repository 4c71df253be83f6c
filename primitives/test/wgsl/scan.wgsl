// Kernel 1: scan

diagnostic(off, subgroup_uniformity);
enable subgroups;
struct pb_Parameters { lead: u32, p1: u32, p2: u32, tiles: u32, header: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> states: array<atomic<u32>>;
fn pb_span1_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span1_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)][unit % 4u]; }
fn pb_span2_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk1[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }

fn pb_u32_add(a: u32, b: u32) -> u32 { return ((a + b) << 0u) >> 0u; }
fn pb_operator0(a: u32, b: u32) -> u32 {
return (pb_u32_add(a, b)
);}
fn pb_operator1(x: u32) -> u32 {
return (x
);}
// A workgroup scans one tile. It totals its packs, lanes and groups, learns what comes before the tile, and only then
// goes through its items again, which have waited in registers.

var<private> tile_values: array<array<u32, PACK>, ROUNDS>;

fn values_of(tile: u32, round: u32, end: u32) -> array<u32, PACK> {
  return pack_values(tile_packs[round], pack_of(tile, round), end, is_whole(tile, end));
}

fn total_of(tile: u32, round: u32, end: u32) -> u32 {
  tile_values[round] = values_of(tile, round, end);
  return pack_total(tile_values[round]);
}

fn scan_pack(items: array<u32, PACK>, before: u32) -> array<u32, PACK> {
  var results = items;
  {
    var running = before;
    { const j = 0u;
      
      running = combine(running, items[j]);
      if (!EXCLUSIVE) {
        results[j] = running;
      }
    }
{ const j = 1u;
      
      running = combine(running, items[j]);
      if (!EXCLUSIVE) {
        results[j] = running;
      }
    }
{ const j = 2u;
      
      running = combine(running, items[j]);
      if (!EXCLUSIVE) {
        results[j] = running;
      }
    }
{ const j = 3u;
      
      running = combine(running, items[j]);
      if (!EXCLUSIVE) {
        results[j] = running;
      }
    }
  }
  return results;
}

fn work(tile: u32) {
  let end = parameters.lead + count_uniformly(thread);
  
  request_states(tile);
  load_tile(tile);
  offer_tile(tile, end);
  open_states();
  workgroupBarrier();
  let total = scan_groups();
  if (thread == 0u) {
    post_total(tile, total);
  }

  let in_dispatch = tell_all(before_tile(tile));
  if (thread == 0u) {
    post_inclusive(tile, in_dispatch, total);
  }
  close_states(tile);
  let before = from_start(in_dispatch);
  if (thread == 0u && (tile + 1u) * TILE >= end) {
    leave_carry(combine(before, total));
  }
  let before_group = combine(before, before_groups[group]);
  { const k = 0u;
    
    store_round(scan_pack(tile_values[k], combine(before_group, in_group[k])), tile, k, end);
  }
{ const k = 1u;
    
    store_round(scan_pack(tile_values[k], combine(before_group, in_group[k])), tile, k, end);
  }
{ const k = 2u;
    
    store_round(scan_pack(tile_values[k], combine(before_group, in_group[k])), tile, k, end);
  }
{ const k = 3u;
    
    store_round(scan_pack(tile_values[k], combine(before_group, in_group[k])), tile, k, end);
  }
}

const ROUNDS = 4u;
const PACK = 4u;
const EXCLUSIVE = false;
// The first sweep of a scan through a loaded tile. The algorithm totals each pack, in `total_of(tile, round, end)`.

// What comes before each pack in its group's part of the tile.
var<private> in_group: array<u32, ROUNDS>;

// A barrier and `scan_groups` follow.
fn offer_tile(tile: u32, end: u32) {
  var of_group: u32;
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
{ const k = 2u;
    let of_round = scan_group(total_of(tile, k, end));
    {
      in_group[k] = combine(of_group, of_round.before);
      of_group = combine(of_group, of_round.total);
    }
  }
{ const k = 3u;
    let of_round = scan_group(total_of(tile, k, end));
    {
      in_group[k] = combine(of_group, of_round.before);
      of_group = combine(of_group, of_round.total);
    }
  }
  offer_group_total(of_group);
}

var<workgroup> shared_before: u32;

// Thread 0 tells the others what comes before the tile. They may then read `before_groups` too.
fn tell_all(before: u32) -> u32 {
  if (thread == 0u) {
    shared_before = before;
  }
  workgroupBarrier();
  return shared_before;
}

// Scans over the lanes of a group and the groups of a workgroup. They keep the order, so `combine` need not commute.
// All threads must call them together.

// What the earlier lanes have, and what all do.
struct Scanned {
  before: u32,
  total: u32,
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

fn scan_group(value: u32) -> Scanned {
  let inclusive = scan_lanes(value, LANES, true);
  var before = shuffle_value(inclusive, (lane - 1u) % LANES);
  if (lane == 0u) {
    before = identity();
  }
  return Scanned(before, shuffle_value(inclusive, LANES - 1u));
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

// What the groups before each one offered, and then what all did. A barrier must follow `scan_groups`.
var<workgroup> before_groups: array<u32, GROUPS + 1u>;

// Thread 0 gets the total at once.
fn scan_groups() -> u32 {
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

// Decoupled look-back with a fallback (Smith, Levien and Owens, "Decoupled Fallback", SPAA 2025), for one value a tile.
// The first WINDOW threads each poll one earlier tile, in the tiles' order. The first SUMMERS total what they found, or a late
// tile, in the same code, since a cold kernel waits for each kilobyte.

// The nearest tile of a window that ends the walk through it: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
// The same as a plain word, for workgroupUniformLoad.
var<workgroup> agreed_stop: u32;

// One thread calls these two, the first as early as it can.
fn post_total(tile: u32, total: u32) {
  post(tile, 0u, OWN, total);
}

fn post_inclusive(tile: u32, before: u32, total: u32) {
  post(tile, 0u, INCLUSIVE, combine(before, total));
}

// WebGPU does not promise that an earlier workgroup runs while this one waits, so this one does its work.
fn share_of_late(tile: u32) -> u32 {
  const SHARE = (TILE + SUMMERS - 1u) / SUMMERS;
  return recompute(tile * TILE + min(thread * SHARE, TILE), tile * TILE + min((thread + 1u) * SHARE, TILE));
}

// What a thread adds to a round through the window before the tile `end`.
fn share_of_window(end: u32, patience: u32) -> u32 {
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
fn total_before(tile: u32) -> u32 {
  var patience = PATIENCE;
  var before = identity();
  // The tiles from `end` on are in `before`: in that of thread 0, or if DEFERRED in those of all threads.
  // Every round ends the walk, passes a window, finds a late tile, or totals it.
  var end = tile;
  var is_late = false;
  while (end > 0u) {
    var found: u32;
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

fn before_tile(tile: u32) -> u32 { return total_before(tile); }
fn from_start(total: u32) -> u32 { return total; }
fn leave_carry(total: u32) {  }
fn store_round(results: array<u32, PACK>, tile: u32, round: u32, end: u32) {
  let pack = pack_of(tile, round);
  store_pack(results, pack, real_in(pack, end));
}

fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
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

fn pack_values(loaded: input_Loaded, pack: u32, end: u32, whole: bool) -> array<u32, PACK> {
  var real = 0xffffffffu;
  if (!whole) {
    real = real_in(pack, end);
  }
  return real_values(loaded, pack, real, whole);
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

const BY_LANE = true;
const FEW_GROUPS = 16u;
fn identity() -> u32 { return no_items(); }
fn combine(earlier: u32, later: u32) -> u32 { return combine_items(earlier, later); }
fn shuffle_value(value: u32, source: u32) -> u32 { var moved: u32; moved = subgroupShuffle(value, source); return moved; }
const WINDOW = 128u;
const SUMMERS = 128u;
const DEFERRED = false;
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
  value: u32,
}

fn state_index(tile: u32, digit: u32) -> u32 {
  return first_state() + tile * STATE_STRIDE + digit * STATE_WORDS;
}

fn post(tile: u32, digit: u32, status: u32, value: u32) {
  // SILENT makes tiles act as if they were never scheduled, which no device does on request.
  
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

// The total of some items of another tile. Slow but small, since it seldom runs. Only the last tile ends early.
fn recompute(begin: u32, end: u32) -> u32 {
  var total = identity();
  for (var item = max(begin, parameters.lead); item < end; item++) {
    total = combine(total, item_at(item));
  }
  return total;
}


fn store_pack(results: array<u32, 4>, pack: u32, real: u32) {
  let v0 = pb_operator1(results[0]);
  let v1 = v0;
  let v2 = pb_operator1(results[1]);
  let v3 = v2;
  let v4 = pb_operator1(results[2]);
  let v5 = v4;
  let v6 = pb_operator1(results[3]);
  let v7 = v6;
  if ((real & 15u) != 0u) {
    var value = vec4u((bitcast<u32>(v1)),(bitcast<u32>(v3)),(bitcast<u32>(v5)),(bitcast<u32>(v7)));
    if ((real & 15u) != 15u) {
      let mask = vec4u((select(0u, 4294967295u, (real & 1u) != 0u)),(select(0u, 4294967295u, (real & 2u) != 0u)),(select(0u, 4294967295u, (real & 4u) != 0u)),(select(0u, 4294967295u, (real & 8u) != 0u)));
      value = (value & mask) | (pb_span2_load16((parameters.p2 * 1u) + pack * 1u + 0u) & ~mask);
    }
    pb_span2_store16((parameters.p2 * 1u) + pack * 1u + 0u, value);
  }
}
fn input_values(loaded: input_Loaded, pack: u32, real: u32) -> array<u32, PACK> {
  let v0 = bitcast<u32>(loaded.m0[0]);
  let v1 = bitcast<u32>(loaded.m0[1]);
  let v2 = bitcast<u32>(loaded.m0[2]);
  let v3 = bitcast<u32>(loaded.m0[3]);
  return array<u32, PACK>(pb_operator1(v0),pb_operator1(v1),pb_operator1(v2),pb_operator1(v3));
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
{ const k = 2u;
    tile_packs[k] = input_load(pack_of(tile, k));
  }
{ const k = 3u;
    tile_packs[k] = input_load(pack_of(tile, k));
  }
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
const STATE_WORDS = 2u;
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

fn encode_state(value: u32) -> array<u32, STATE_WORDS> { return array<u32, STATE_WORDS>((bitcast<u32>(value)) & VALUE_BITS,0u | (((bitcast<u32>(value)) >> 30u) << 0u)); }
fn decode_state(words: array<u32, STATE_WORDS>) -> u32 { return bitcast<u32>(((words[0] & VALUE_BITS) | ((words[1] >> 0u) << 30u))); }
fn item_at(position: u32) -> u32 {
  let v0 = bitcast<u32>(pb_span1_load4((parameters.p1 * 4u) + position * 1u + 0u));
  return pb_operator1(v0);
}
const TILE = 4096u;
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span1_load16((parameters.p1 * 1u) + pack * 1u + 0u)); }
