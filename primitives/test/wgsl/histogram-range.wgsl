// Kernel 1: transform

struct pb_Parameters { lead: u32, p1: u32, p2: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> pb_chunk0: array<vec4u>;
fn pb_span2_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk0[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span2_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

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
struct input_Loaded { nothing: u32 }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(); }
fn output_store(loaded: input_Loaded, pack: u32, real: u32) {
  let v0 = bitcast<u32>(parameters.p1);
  let v1 = v0;
  let v2 = bitcast<u32>(parameters.p1);
  let v3 = v2;
  let v4 = bitcast<u32>(parameters.p1);
  let v5 = v4;
  let v6 = bitcast<u32>(parameters.p1);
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
fn count_items() -> u32 { return parameters.count; }

// Kernel 2: histogram: range

struct pb_Parameters { lead: u32, bins: u32, slices: u32, sharers: u32, p4: u32, p5: u32, count: u32, p7: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> pb_chunk2: array<u32>;
fn pb_span7_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
fn pb_span4_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span5_add(index: u32, amount: u32) { if (amount != 0u) { atomicAdd(&pb_chunk1[index], amount); } }


// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}



fn count_pack(loaded: input_Loaded, pack: u32, real: u32) {
  let items = input_items(loaded, pack, real);
  // Searches for bins overlap only where no tally lies between them.
  var slots: array<u32, PACK>;
  { const j = 0u;
    slots[j] = first_slot(items[j]);
  }
{ const j = 1u;
    slots[j] = first_slot(items[j]);
  }
{ const j = 2u;
    slots[j] = first_slot(items[j]);
  }
{ const j = 3u;
    slots[j] = first_slot(items[j]);
  }
  { const j = 0u;
    if ((real & (1u << j)) != 0u) {
      tally_item(items[j], slots[j]);
    }
  }
{ const j = 1u;
    if ((real & (1u << j)) != 0u) {
      tally_item(items[j], slots[j]);
    }
  }
{ const j = 2u;
    if ((real & (1u << j)) != 0u) {
      tally_item(items[j], slots[j]);
    }
  }
{ const j = 3u;
    if ((real & (1u << j)) != 0u) {
      tally_item(items[j], slots[j]);
    }
  }
}

// The last tile comes first, since a tile that is not whole takes longer.
fn tile_in_turn(turn: u32, tiles: u32) -> u32 {
  return min(turn - 1u, tiles - 1u);
}

// Neighbouring workgroups have the slices of the same tiles, so that all but one find them in the cache.
fn work(workgroup: u32) {
  let slices = select(1u, parameters.slices, SLICED);
  let first = workgroup / slices;
  let end = parameters.lead + count_items();
  let tiles = (end + TILE - 1u) / TILE;
  // These arrive while the bins are prepared.
  load_tile(tile_in_turn(first, tiles));
  prepare_bins();
  open_tallies(workgroup % slices);
  for (var turn = first; turn < tiles; turn += parameters.sharers) {
    let tile = tile_in_turn(turn, tiles);
    if (is_whole(tile, end)) {
      if (turn != first) {
        load_tile(tile);
      }
      { const k = 0u;
        count_pack(tile_packs[k], pack_of(tile, k), 0xffffffffu);
      }
{ const k = 1u;
        count_pack(tile_packs[k], pack_of(tile, k), 0xffffffffu);
      }
    } else {
      for (var k = 0u; k < ROUNDS; k++) {
        let pack = pack_of(tile, k);
        count_pack(input_load(pack), pack, real_in(pack, end));
      }
    }
  }
  workgroupBarrier();
  close_tallies();
  close_bins();
}

const ROUNDS = 2u;
const PACK = 4u;
const ITEM_WORDS = 1u;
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

fn input_items(loaded: input_Loaded, pack: u32, real: u32) -> array<array<u32, ITEM_WORDS>, PACK> {

  return array<array<u32, ITEM_WORDS>, PACK>(array<u32, ITEM_WORDS>(loaded.m0[0] >> 0u),array<u32, ITEM_WORDS>(loaded.m0[1] >> 0u),array<u32, ITEM_WORDS>(loaded.m0[2] >> 0u),array<u32, ITEM_WORDS>(loaded.m0[3] >> 0u));
}
fn write_bin(bin: u32, amount: u32) { pb_span5_add((parameters.p5 * 4u) + bin, amount); }
fn add_to_bin(bin: u32, amount: u32) { write_bin(bin, amount); }
// Tallies in workgroup memory for one slice of SLOTS bins. Where there is room, lanes have copies of their own, in
// banks of their own.
var<workgroup> tallies: array<atomic<u32>, (SLOTS + u32(HAS_SPARE)) * COPIES>;
var<private> first_bin: u32;

fn open_tallies(slice: u32) {
  first_bin = select(0u, slice * SLOTS, SLICED);
}

fn tally(bin: u32) {
  {
    atomicAdd(&tallies[min(bin, SLOTS) * COPIES + thread % COPIES], 1u);
  }
}

fn close_tallies() {
  for (var slot = thread; slot < SLOTS; slot += THREADS) {
    var amount = 0u;
    for (var copy = 0u; copy < COPIES; copy++) {
      amount += atomicLoad(&tallies[slot * COPIES + (copy + thread) % COPIES]);
    }
    settle(first_bin + slot, amount);
  }
}

// Items are tallied by their bins.
fn first_slot(item: array<u32, ITEM_WORDS>) -> u32 {
  return bin_of(item, 0u);
}

fn tally_item(item: array<u32, ITEM_WORDS>, first: u32) {
  { const which = 0u;
    {
      tally(first);
    }
  }
}

fn settle(bin: u32, amount: u32) {
  if (bin < parameters.bins) {
    add_to_bin(bin, amount);
  }
}

fn close_bins() {}

// Bins between given edges, found by a binary search whose LEVELS tell how many edges an item reaches. The first
// NEAR_LEVELS are copied to workgroup memory one after the other, which spreads each over the banks. Node n has the
// children 2n and 2n + 1.
var<workgroup> near_nodes: array<array<u32, KEY_WORDS>, (1u << NEAR_LEVELS)>;

// Nodes beyond the last edge repeat it.
fn edge_of(node: u32, level: u32) -> array<u32, KEY_WORDS> {
  let reached = (2u * (node - (1u << level)) + 1u) << (LEVELS - 1u - level);
  return ordered(edge_at(min(reached - 1u, parameters.bins)));
}

fn prepare_bins() {
  for (var node = thread + 1u; node < (1u << NEAR_LEVELS); node += THREADS) {
    near_nodes[node] = edge_of(node, pb_highest_bit(node));
  }
  workgroupBarrier();
}

// An item below the first edge wraps around to NO_BIN.
fn bin_of(item: array<u32, ITEM_WORDS>, which: u32) -> u32 {
  let form = ordered(as_edge(item));
  // Four times the node, which saves a shift at each level.
  var at = 4u;
  { const level = 0u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
{ const level = 1u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
{ const level = 2u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
{ const level = 3u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
{ const level = 4u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
{ const level = 5u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
{ const level = 6u;
    at = 2u * at + select(4u, 0u, is_below(form, near_nodes[at / 4u % (1u << NEAR_LEVELS)]));
  }
  var node = at / 4u;
  for (var level = NEAR_LEVELS; level < LEVELS; level++) {
    node = 2u * node + u32(!is_below(form, edge_of(node, level)));
  }
  return node - (1u << LEVELS) - 1u;
}

fn count_items() -> u32 { return parameters.count; }
const TILE = 2048u;
struct input_Loaded { m0: vec4u }
fn input_load(pack: u32) -> input_Loaded { return input_Loaded(pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u)); }


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

// A group owns `rounds` consecutive slots of the tile. A slot has one pack for each lane.
fn slot_of(rounds: u32, round: u32) -> u32 {
  return group * rounds + round;
}

const SLOTS = 128u;
const COPIES = 16u;
const SLICED = false;
const HAS_SPARE = true;
const LEVELS = 7u;
const NEAR_LEVELS = 7u;


const SIGN = 1u << ((KEY_BITS - 1u) % 32u);

// An unsigned integer that orders as the key does. The two zeros have one form. Bits above the key's are dropped.
fn ordered(key: array<u32, KEY_WORDS>) -> array<u32, KEY_WORDS> {
  var top = key[KEY_WORDS - 1u] << (32u * KEY_WORDS - KEY_BITS);
  { const w = 0u;
    top |= u32((w + 1u < KEY_WORDS) & (key[w] != 0u));
  }
  var form = key;
  
  form[KEY_WORDS - 1u] &= SIGN | (SIGN - 1u);
  return form;
}

fn is_below(a: array<u32, KEY_WORDS>, b: array<u32, KEY_WORDS>) -> bool {
  var below = false;
  { const w = 0u;
    below = (a[w] < b[w]) | ((a[w] == b[w]) & below);
  }
  return below;
}

fn edge_at(index: u32) -> array<u32, KEY_WORDS> {

  return array<u32, KEY_WORDS>(pb_span7_load4((parameters.p7 * 4u) + index * 1u + 0u));
}
fn as_edge(item: array<u32, ITEM_WORDS>) -> array<u32, KEY_WORDS> { return item; }
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_WORDS = 1u;
const KEY_BITS = 32u;
