// Kernel 1: reduce

diagnostic(off, subgroup_uniformity);
enable subgroups;
struct pb_Parameters { lead: u32, share: u32, p2: u32, tiles: u32, header: u32, p5: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> states: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span5_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }

fn pb_u32_add(a: u32, b: u32) -> u32 { return ((a + b) << 0u) >> 0u; }
fn pb_operator0(a: u32, b: u32) -> u32 {
return (pb_u32_add(a, b)
);}
fn pb_operator1(x: u32) -> u32 {
return (x
);}
// The workgroups post their totals, and the last one combines them: its thread t waits for workgroup t. It works a late
// total out by the very code that the late workgroup runs, so the bits do not depend on who was late.

var<workgroup> worked_out: u32;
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
    let all = take_total(THREADS);
    if (thread == 0u) {
      agreed_late = atomicExchange(&some_late, 0u);
      if (agreed_late == 0u) {
        store_total(0u, all);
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

fn round_total(tile: u32, round: u32, end: u32) -> u32 {
  return pack_total(pack_values(tile_packs[round], pack_of(tile, round), end, is_whole(tile, end)));
}

// Each thread keeps a total of its own, and they meet once. Only thread 0 gets the result.
fn in_any_order(first: u32, last: u32, end: u32) -> u32 {
  var total = identity();
  for (var tile = first; tile < last; tile++) {
    load_tile(tile);
    {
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
  }
  offer_to_total(total, THREADS);
  workgroupBarrier();
  return take_total(THREADS);
}

// Only thread 0 gets the result.
fn reduce_share(workgroup: u32, end: u32) -> u32 {
  let first = workgroup * parameters.share;
  return reduce_tiles(first, min(first + parameters.share, (end + TILE - 1u) / TILE), end);
}


fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
// What tiles tell each other. WGSL's atomics are relaxed and one word wide, so a state is STATE_WORDS words that each
// have a status over 30 bits of the value, and it is believed only when they agree on the status. The words start at
// zero and only grow, by atomicMax, so the order of posts does not matter.
//
// A tile's own total and a helper's may round differently. They have different statuses, so their words never mix.
const HELPED = 1u << 30u; // the tile's total, as a later tile worked it out
const OWN = 2u << 30u; // the total of the tile and all before it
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

const ROUNDS = 4u;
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

fn store_total(workgroup: u32, total: u32) {
  let v0 = pb_operator1(total);
  let v1 = v0;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v1)));
    pb_span5_store4((parameters.p5 * 4u) + workgroup * 1u + 0u, value);
  }
}
fn reduce_tiles(first: u32, last: u32, end: u32) -> u32 { return in_any_order(first, last, end); }
const STATE_WORDS = 2u;
const STATE_STRIDE = 32u;
const HEADER_WORDS = 0u;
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
const PACK = 4u;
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

const BY_LANE = true;
const FEW_GROUPS = 16u;
fn identity() -> u32 { return no_items(); }
fn combine(earlier: u32, later: u32) -> u32 { return combine_items(earlier, later); }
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
