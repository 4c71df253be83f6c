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

// Kernel 2: sort: histogram

struct pb_Parameters { lead: u32, bins: u32, slices: u32, sharers: u32, p4: u32, p5: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<atomic<u32>>;
fn pb_span4_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span5_add(index: u32, amount: u32) { if (amount != 0u) { atomicAdd(&pb_chunk1[index], amount); } }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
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
{ const which = 1u;
    {
      tally(bin_of(item, which));
    }
  }
{ const which = 2u;
    {
      tally(bin_of(item, which));
    }
  }
{ const which = 3u;
    {
      tally(bin_of(item, which));
    }
  }
}

fn settle(bin: u32, amount: u32) {
  if (bin < parameters.bins) {
    add_to_bin(bin, amount);
  }
}

fn close_bins() {}

// Each pass has RADIX bins, for its digit of the rising order.
fn bin_of(key: array<u32, KEY_WORDS>, which: u32) -> u32 {
  let shift = FIRST_BIT + DIGIT_BITS * which;
  return which * RADIX + (bits_at(ordered(key), shift) & pb_low_bits(min(END_BIT - shift, DIGIT_BITS)));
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

const SLOTS = 1024u;
const COPIES = 2u;
const SLICED = false;
const HAS_SPARE = true;
const FIRST_BIT = 0u;
const END_BIT = 32u;
const RADIX = 1u << DIGIT_BITS;

// The bits of a key's ordered form from the bit `shift` on. The lowest 8 are right, as far as the key has them.
fn bits_at(form: array<u32, KEY_WORDS>, shift: u32) -> u32 {
  var low = form[0];
  var high = 0u;
  { const w = 0u;
    low = select(low, form[w], w > 0u && shift / 32u == w);
    high = select(high, form[w], STRADDLES && shift / 32u + 1u == w);
  }
  return (low >> (shift % 32u)) | ((high << 1u) << (31u - shift % 32u));
}

fn prepare_bins() {}
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_WORDS = 1u;
const DIGIT_BITS = 8u;
const STRADDLES = false;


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

const KEY_BITS = 32u;

// Kernel 3: sort: pass

enable subgroups;
struct pb_Parameters { shift: u32, zero: u32, mask: u32, start: u32, skipped: u32, room: u32, first_bin: u32, p7: u32, p8: u32, p9: u32, p10: u32, tiles: u32, header: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> bins: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
@group(0) @binding(3) var<storage, read> pb_chunk3: array<u32>;
@group(0) @binding(4) var<storage, read_write> pb_chunk4: array<u32>;
@group(0) @binding(5) var<storage, read_write> states: array<atomic<u32>>;
fn pb_span7_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span8_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span9_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk3[min(index, arrayLength(&pb_chunk3) - 1u)]; }
fn pb_span10_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk4[index] = u32(value); } }


// The places of the lowest and the highest bit of a word that is not zero. Dawn spells WGSL's own out in some twenty
// instructions.
fn pb_lowest_bit(word: u32) -> u32 {
  return countOneBits((word - 1u) & ~word);
}

// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}

// One pass of Onesweep (Adinets and Merrill, 2022): a workgroup orders a tile by one digit, looks back to learn where
// each digit's items go, and writes them there.

// For each digit, what turns a place into a position of the output.
var<workgroup> offsets: array<atomic<u32>, RADIX>;

// The digits of this thread's places, four to a word.
var<private> sorted_digits: array<u32, (WINDOWS * ROUNDS + 3u) / 4u>;

fn keys_digit(k: u32, round: u32) -> u32 {
  let digit = digit_of(keys_sorted[round], 0u);
  sorted_digits[k / 4u] += digit * afresh(1u << (k % 4u * 8u), 1u);
  return digit;
}

// The number of this thread's digit in another, whole tile. `offsets` is not in use yet.
fn recompute(tile: u32) -> u32 {
  if (thread < RADIX) {
    atomicStore(&offsets[thread], 0u);
  }
  workgroupBarrier();
  for (var item = tile * TILE + thread; item < (tile + 1u) * TILE; item += THREADS) {
    atomicAdd(&offsets[digit_of(keys_load(item, true), 0u)], 1u);
  }
  workgroupBarrier();
  return atomicLoad(&offsets[thread % RADIX]);
}

// Thread d fills in digit d. `elsewhere` counts the lesser digits in the other tiles.
fn find_offsets(tile: u32, elsewhere: u32, total: u32) {
  let before = look_back(tile, total);
  if (thread < RADIX) {
    let earlier = carried_count(thread) + before;
    if (tile == last_tile()) {
      leave_count(thread, earlier + total);
    }
    atomicStore(&offsets[thread], elsewhere + earlier - parameters.skipped);
  }
}

// For a tile that keeps its order. Where all tiles do, none needs to look back.
fn copy_tile(tile: u32, way: u32, all_before: u32) {
  var position = parameters.start - parameters.skipped + tile * TILE;
  if (GUESSES && way == ALIKE) {
    let total = select(0u, in_tile, thread == likely);
    post_total(tile, total);
    find_offsets(tile, all_before, total);
    workgroupBarrier();
    position = atomicLoad(&offsets[likely]);
  } else {
    close_states(tile);
  }
  keys_copy(position);
  values_begin(tile);
  values_copy(position);
}

fn work(tile: u32) {
  let count = count_uniformly(thread);
  
  request_states(tile);
  in_tile = min(count - tile * TILE, TILE);
  keys_get(tile);
  let bin = atomicLoad(&bins[parameters.first_bin + ((thread ^ INVERT) & parameters.mask)]);
  let in_all = sum_before_digit(select(0u, bin, thread <= parameters.mask));
  if (in_tile < TILE) {
    pad_keys();
  }
  open_states();
  var way = ONE_BY_ONE;
  if (HOT) {
    way = choose_way(COPIES & (bin == in_all.y));
    if (COPIES && way >= ALIKE) {
      copy_tile(tile, way, in_all.x);
      return;
    }
  }
  {
    guess_and_prove(tile, way);
  }
  let total = count_of_digit() - select(0u, TILE - in_tile, thread == parameters.mask);
  post_total(tile, total);
  let start = sum_before_digit(total).x;
  find_places(start);

  { const window = 0u;
    keys_put(window, 0u);
    if (window == 0u) {
      find_offsets(tile, in_all.x - start, total);
    }
    keys_exchange(window);
    
    keys_write_window(window);
  }
{ const window = 1u;
    keys_put(window, 0u);
    
    keys_exchange(window);
    if (window == WINDOWS - 1u) {
      values_begin(tile);
    }
    keys_write_window(window);
  }
  values_finish();
}

const ITEMS = 16u;
const PLACE_WORDS = 8u;
const WINDOWS = 2u;
const ROUNDS = 8u;
const GUESSES = true;
const CLIPS = false;
// Guesses ranks, and proves them.
//
// An item takes a number from the top bits of its cell. That is its rank if a row runs in step and colliding atomics
// are served in the order of its lanes, but WGSL promises neither. So the item then swaps its index and its number plus
// one into the cell, and must get back its own number and no later index. The swaps of a cell are a chain in whatever
// order they come. If every link holds, the numbers count up from 0 as the indices rise, which makes them the ranks.
const INDEX = 11u;
const RANK = 22u;
const LATER_INDEX = 1u << 21u;

var<workgroup> flawed: atomic<u32>;

fn round_of(turn: u32) -> u32 {
  return select(turn, ITEMS - 1u - turn, GUESSES_WRONG);
}

// An item between its two atomics. With runs, `before` counts the earlier lanes of its run, and `last` ends that.
struct Turn {
  cell: u32,
  number: u32,
  before: u32,
  last: u32,
}

var<private> flaws: u32;
var<private> likely_count: u32;

// The last lane of a run takes numbers for all of it. Lanes that need none go to spare words of their own.
fn take_number(digit: u32, way: u32) -> Turn {
  let own = thread % 32u;
  var turn = Turn(select(cell_of(digit), CELLS + thread, (way == BY_LIKELY) & (digit == likely)), 0u, 0u, own);
  if (BALLOTS && way == BY_RUNS) {
    let ends = ends_of_runs(digit);
    turn.before = own - pb_highest_bit((ends * 2u + 1u) & ((2u << own) - 1u));
    turn.last += pb_lowest_bit(ends >> own);
    turn.cell = select(CELLS + thread, turn.cell, turn.last == own);
  }
  // Where all lanes add the same, NVIDIA's compiler puts a branch before every atomic.
  turn.number = atomicAdd(&stage[turn.cell], ((turn.before + 1u) << RANK) + (thread & parameters.zero)) >> RANK;
  return turn;
}

// Gives the item's rank.
fn swap_link(turn: Turn, round: u32, way: u32) -> u32 {
  let link = (turn.number + turn.before + 1u) * ((1u << RANK) + 1u) + ((round * 32u + thread % 32u) << INDEX);
  flaws |= link - turn.before - 1u - atomicExchange(&stage[turn.cell], link);
  var rank = turn.number;
  if (BALLOTS && way == BY_RUNS) {
    rank = of_lane(turn.number, turn.last) + turn.before;
  }
  if (HOT && way == BY_LIKELY) {
    var peers = ballot_of_row(turn.cell >= CELLS);
    
    rank = select(rank, likely_count + countOneBits(peers & ((1u << (thread % 32u)) - 1u)), turn.cell >= CELLS);
    likely_count += countOneBits(peers);
  }
  return rank;
}

fn guess_ranks(way: u32) {
  // A batch takes its numbers before it swaps any, so that the atomics overlap.
  { const batch = 0u;
    var turns: array<Turn, BATCH>;
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
  }
{ const batch = 1u;
    var turns: array<Turn, BATCH>;
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
  }
{ const batch = 2u;
    var turns: array<Turn, BATCH>;
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
  }
{ const batch = 3u;
    var turns: array<Turn, BATCH>;
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        turns[k] = take_number(digit_of(keys_items[round_of(batch * BATCH + k)], 6u * way), way);
      }
    }
    { const k = 0u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 1u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 2u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
{ const k = 3u;
      if (batch * BATCH + k < ITEMS) {
        add_to_place(round_of(batch * BATCH + k), swap_link(turns[k], round_of(batch * BATCH + k), way));
      }
    }
  }
  if ((way == BY_LIKELY) & (thread % 32u == 0u)) {
    atomicStore(&stage[cell_of(likely)], likely_count);
  }
  if ((flaws & (COUNT | LATER_INDEX)) != 0u) {
    atomicStore(&flawed, 1u);
  }
}

// Sure ranks, after a wrong guess. Slow but small, since it seldom runs: the loop stays rolled, and so loads its keys again.
fn mend_ranks(tile: u32) {
  for (var word = thread; word < RANKING_WORDS; word += THREADS) {
    atomicStore(&stage[word], 0u);
  }
  places = array<u32, PLACE_WORDS>();
  workgroupBarrier();
  for (var round = 0u; round < afresh(ITEMS, 1u); round++) {
    let item = first_in_tile() + round * 32u;
    let digit = digit_of(keys_load(tile * TILE + item, item < in_tile), 0u);
    let rank = rank_of(select(parameters.mask, digit, item < in_tile));
    { const w = 0u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 1u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 2u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 3u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 4u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 5u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 6u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
{ const w = 7u;
      places[w] += select(0u, rank << (round % 2u * 16u), round / 2u == w);
    }
  }
  gather_counts();
}

fn guess_and_prove(tile: u32, way: u32) {
  if (BALLOTS && way == BY_RUNS) {
    guess_ranks(BY_RUNS);
  } else if (HOT && way == BY_LIKELY) {
    
    guess_ranks(BY_LIKELY);
  } else {
    guess_ranks(ONE_BY_ONE);
  }
  if (uniform_flawed() != 0u) {
    mend_ranks(tile);
  }
}

// An array whose items pass through the stage, one window and one word at a time. They come out in the tile's order, so
// that each digit's run is written in one piece.

// This thread's items of the input, and those of its places in the present window.
var<private> keys_items: array<array<u32, keys_WORDS>, ITEMS>;
var<private> keys_sorted: array<array<u32, keys_WORDS>, ROUNDS>;

fn keys_get(tile: u32) {
  let first = afresh(first_in_tile(), keys_SALT);
  { const k = 0u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 1u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 2u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 3u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 4u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 5u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 6u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 7u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 8u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 9u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 10u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 11u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 12u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 13u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 14u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 15u;
    keys_items[k] = keys_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
}

fn keys_put(window: u32, word: u32) {
  workgroupBarrier();
  { const k = 0u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 1u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 2u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 3u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 4u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 5u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 6u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 7u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 8u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 9u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 10u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 11u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 12u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 13u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 14u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
{ const k = 15u;
    let place = place_in(k, (keys_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], keys_items[k][word]);
  }
}

// Word 0 must have been put.
fn keys_exchange(window: u32) {
  { const w = 0u;
    
    workgroupBarrier();
    { const r = 0u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 1u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 2u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 3u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 4u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 5u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 6u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 7u;
      keys_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
  }
}

// An output of several chunks takes a dispatch for each. This one has `parameters.room` positions.
fn keys_is_wanted(place: u32, position: u32) -> bool {
  return (place < in_tile) & (!CLIPS | (position < parameters.room)) & keys_is_written();
}

fn keys_write_rounds(window: u32, is_checked: bool) {
  let first = afresh(thread, keys_SALT + u32(is_checked));
  { const r = 0u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 1u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 2u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 3u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 4u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 5u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 6u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
{ const r = 7u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[keys_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | keys_is_wanted(place, position))) {
      keys_write(keys_sorted[r], position);
    }
  }
}

// A branch for each item would make its loads wait for those of the item before.
fn keys_write_window(window: u32) {
  if (CLIPS || in_tile < TILE || !keys_is_written()) {
    keys_write_rounds(window, true);
  } else {
    keys_write_rounds(window, false);
  }
}

fn keys_copy_items(position: u32, is_checked: bool) {
  let first = afresh(first_in_tile(), keys_SALT + 2u + u32(is_checked));
  { const k = 0u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 1u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 2u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 3u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 4u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 5u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 6u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 7u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 8u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 9u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 10u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 11u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 12u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 13u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 14u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
{ const k = 15u;
    if (!is_checked | keys_is_wanted(first + k * 32u, position + first + k * 32u)) {
      keys_write(keys_items[k], position + first + k * 32u);
    }
  }
}

// A tile that keeps its order needs no stage.
fn keys_copy(position: u32) {
  if (CLIPS || in_tile < TILE || !keys_is_written()) {
    keys_copy_items(position, true);
  } else {
    keys_copy_items(position, false);
  }
}

// Values follow their keys. Their loads are on their way while the last keys are written.
fn values_begin(tile: u32) {
  {
    values_get(tile);
  }
}

fn values_digit(k: u32, round: u32) -> u32 {
  return (sorted_digits[k / 4u] >> (k % 4u * 8u)) & 255u;
}

fn values_finish() {
  { const window = 0u;
    values_put(window, 0u);
    values_exchange(window);
    values_write_window(window);
  }
{ const window = 1u;
    values_put(window, 0u);
    values_exchange(window);
    values_write_window(window);
  }
}

// The look-back for a value of each digit. Thread d walks back through the states of digit d on its own, until it
// meets an inclusive one or a late tile. The workgroup then works out the nearest late tile together.

// The index of that tile plus one, or 0.
var<workgroup> nearest_stop: atomic<u32>;

// Every thread calls this with its digit's total, as early as it can.
fn post_total(tile: u32, total: u32) {
  if (thread < DIGITS) {
    post(tile, thread, OWN, total);
  }
}

// Returns the total of this thread's digit in the tiles before this one.
fn look_back(tile: u32, total: u32) -> u32 {
  var patience = PATIENCE;
  var before = identity();
  var end = select(0u, tile, thread < DIGITS);
  loop {
    var tries = 0u;
    while (end > 0u && tries < patience) {
      // The loads overlap. Their states count up to the first that is missing or inclusive.
      var seen: array<State, WINDOW>;
      { const k = 0u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 1u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 2u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 3u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 4u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 5u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 6u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
{ const k = 7u;
        seen[k] = peek(end - min(end, k + 1u), thread);
      }
      tries = select(0u, tries + 1u, seen[0].status == 0u);
      var goes_on = true;
      { const k = 0u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 1u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 2u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 3u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 4u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 5u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 6u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
{ const k = 7u;
        goes_on &= (seen[k].status != 0u) & (end > 0u);
        if (goes_on) {
          before = combine(seen[k].value, before);
          end = select(end - 1u, 0u, seen[k].status == INCLUSIVE);
        }
      }
    }
    if (end > 0u) {
      atomicMax(&nearest_stop, end);
    }
    let late = uniform_nearest_stop();
    if (late == 0u) {
      break;
    }
    if (thread == 0u) {
      atomicStore(&nearest_stop, 0u);
    }
    workgroupBarrier();
    let helped = recompute(late - 1u);
    if (end == late) {
      post(late - 1u, thread, HELPED, helped);
      before = combine(helped, before);
      end--;
    }
    patience = 1u;
  }
  if (thread < DIGITS) {
    post(tile, thread, INCLUSIVE, combine(before, total));
  }
  close_states(tile);
  return before;
}

fn carried_count(digit: u32) -> u32 { return 0u; }
fn last_tile() -> u32 { return 0u; }
fn leave_count(digit: u32, count: u32) {  }
fn of_lane(digit: u32, source: u32) -> u32 { return subgroupShuffle(digit, source); }
fn ballot_of_row(holds: bool) -> u32 { return subgroupBallot(holds).x; }

fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
const BATCH = 4u;
const GUESSES_WRONG = false;
// Equal digits queue at their cell when they are ranked. A sample of the tile tells whether that is likely, and which
// way of ranking avoids it.
const ONE_BY_ONE = 0u;
// Many items have one digit, which is counted in registers.
const BY_LIKELY = 1u;
// Neighbours mostly have equal digits, and one lane speaks for each run.
const BY_RUNS = 2u;
// All items of the tile have one digit, and so keep their order.
const ALIKE = 3u;
// So do all keys of the sort.
const UNMOVED = 4u;

// The count of the sample's commonest digit, times RADIX, plus that digit.
var<workgroup> crowding: atomic<u32>;
// Not 0 if the tile's digits differ. With ballots, it may count the runs in the sample.
var<workgroup> variety: atomic<u32>;
var<private> likely: u32;

fn ends_of_runs(digit: u32) -> u32 {
  return ballot_of_row(digit != of_lane(digit, (thread + 1u) % 32u)) | 0x80000000u;
}

// `has_all` says that all keys have this thread's digit. The sample is the first round. `offsets` is not in use yet.
fn choose_way(has_all: bool) -> u32 {
  let digit = digit_of(keys_items[0], 0u);
  var seen = 0u;
  if (GUESSES) {
    seen = atomicAdd(&offsets[digit], 1u) + 1u;
  }
  if (has_all | (seen % 16u == 15u)) {
    atomicMax(&crowding, select(seen * RADIX + digit, 0xffffffffu, has_all));
  }
  let commonest = uniform_crowding();
  let crowd = commonest / RADIX + 1u;
  likely = commonest % RADIX;
  var way = select(u32(16u * crowd >= 3u * THREADS), UNMOVED, commonest == 0xffffffffu);
  if (COPIES && GUESSES && crowd == THREADS) {
    var differing = 0u;
    { const k = 0u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 1u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 2u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 3u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 4u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 5u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 6u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 7u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 8u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 9u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 10u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 11u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 12u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 13u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 14u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
{ const k = 15u;
      differing |= digit_of(keys_items[k], 7u) ^ likely;
    }
    if (differing != 0u) {
      atomicStore(&variety, 1u);
    }
    way = select(way, ALIKE, uniform_variety() == 0u);
  } else if (BALLOTS && crowd > 1u && 3u * crowd < 2u * THREADS) {
    let ends = ends_of_runs(digit);
    if (thread % 32u == 0u) {
      atomicAdd(&variety, countOneBits(ends));
    }
    way = select(way, BY_RUNS, uniform_variety() <= 6u * ROWS);
  }
  return way;
}

fn uniform_flawed() -> u32 { return workgroupUniformLoad(&flawed); }
const keys_WORDS = 1u;
const keys_SALT = 0u;
fn keys_load(item: u32, real: bool) -> array<u32, 1> {

  return array<u32, 1>(pb_span7_load4((parameters.p7 * 1u) + item * 1u + 0u));
}
fn keys_write(words: array<u32, 1>, position: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(words[0]);
    pb_span8_store4((parameters.p8 * 1u) + position * 1u + 0u, value);
  }
}
fn keys_is_written() -> bool { return true; }
// An array whose items pass through the stage, one window and one word at a time. They come out in the tile's order, so
// that each digit's run is written in one piece.

// This thread's items of the input, and those of its places in the present window.
var<private> values_items: array<array<u32, values_WORDS>, ITEMS>;
var<private> values_sorted: array<array<u32, values_WORDS>, ROUNDS>;

fn values_get(tile: u32) {
  let first = afresh(first_in_tile(), values_SALT);
  { const k = 0u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 1u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 2u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 3u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 4u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 5u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 6u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 7u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 8u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 9u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 10u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 11u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 12u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 13u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 14u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
{ const k = 15u;
    values_items[k] = values_load(tile * TILE + first + k * 32u, first + k * 32u < in_tile);
  }
}

fn values_put(window: u32, word: u32) {
  workgroupBarrier();
  { const k = 0u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 1u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 2u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 3u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 4u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 5u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 6u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 7u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 8u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 9u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 10u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 11u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 12u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 13u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 14u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
{ const k = 15u;
    let place = place_in(k, (values_SALT + word) * WINDOWS + window);
    atomicStore(&stage[min(place - window * WINDOW_PLACES, STAGE_WORDS - 1u)], values_items[k][word]);
  }
}

// Word 0 must have been put.
fn values_exchange(window: u32) {
  { const w = 0u;
    
    workgroupBarrier();
    { const r = 0u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 1u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 2u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 3u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 4u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 5u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 6u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
{ const r = 7u;
      values_sorted[r][w] = atomicLoad(&stage[r * THREADS + (thread ^ ((thread / 32u) & SPREAD))]);
    }
  }
}

// An output of several chunks takes a dispatch for each. This one has `parameters.room` positions.
fn values_is_wanted(place: u32, position: u32) -> bool {
  return (place < in_tile) & (!CLIPS | (position < parameters.room)) & values_is_written();
}

fn values_write_rounds(window: u32, is_checked: bool) {
  let first = afresh(thread, values_SALT + u32(is_checked));
  { const r = 0u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 1u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 2u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 3u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 4u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 5u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 6u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
{ const r = 7u;
    let place = first + window * WINDOW_PLACES + r * THREADS;
    let position = atomicLoad(&offsets[values_digit(window * ROUNDS + r, r)]) + place;
    if ((window * ROUNDS + r < ITEMS) & (!is_checked | values_is_wanted(place, position))) {
      values_write(values_sorted[r], position);
    }
  }
}

// A branch for each item would make its loads wait for those of the item before.
fn values_write_window(window: u32) {
  if (CLIPS || in_tile < TILE || !values_is_written()) {
    values_write_rounds(window, true);
  } else {
    values_write_rounds(window, false);
  }
}

fn values_copy_items(position: u32, is_checked: bool) {
  let first = afresh(first_in_tile(), values_SALT + 2u + u32(is_checked));
  { const k = 0u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 1u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 2u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 3u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 4u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 5u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 6u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 7u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 8u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 9u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 10u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 11u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 12u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 13u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 14u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
{ const k = 15u;
    if (!is_checked | values_is_wanted(first + k * 32u, position + first + k * 32u)) {
      values_write(values_items[k], position + first + k * 32u);
    }
  }
}

// A tile that keeps its order needs no stage.
fn values_copy(position: u32) {
  if (CLIPS || in_tile < TILE || !values_is_written()) {
    values_copy_items(position, true);
  } else {
    values_copy_items(position, false);
  }
}

const WINDOW = 8u;

fn identity() -> u32 { return 0u; }
fn combine(earlier: u32, later: u32) -> u32 { return earlier + later; }
// A workgroup's threads form groups of LANES, which are its subgroups where those are sure to be full.
const GROUPS = THREADS / LANES;

// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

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
  return State(select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS), decode_state(words));
}

fn uniform_nearest_stop() -> u32 { return workgroupUniformLoad(&nearest_stop); }
const HOT = true;
const COPIES = true;
const BALLOTS = true;
// Finds each item's place in the tile's order by digit.
//
// The threads form rows of 32, and a row has ITEMS rounds of 32 consecutive items. An item's rank is the number of
// earlier items of its digit in its row. Rows need not be subgroups, so any device will do.
const TILE = THREADS * ITEMS;
const INVERT = select(0u, 0xffffffffu, DESCENDING);

// At first `stage` has a cell for each row and digit, and then half as many spare words. Once the items are ranked,
// a cell has their number in its COUNT bits.
const CELLS = ROWS * RADIX;
const RANKING_WORDS = CELLS + CELLS / 2u;
const COUNT = 0x7ffu;
// Later it has one word for each place of a window. Items of other windows fall beyond those.
const WINDOW_PLACES = THREADS * ROUNDS;
const STAGE_WORDS = max(RANKING_WORDS, WINDOW_PLACES + 1u);
var<workgroup> stage: array<atomic<u32>, STAGE_WORDS>;

var<private> in_tile: u32;
// For each item its rank, and later its place. Two share a word, since registers decide how many tiles run at once.
var<private> places: array<u32, PLACE_WORDS>;

// The value itself. With another `salt` a compiler cannot tell, and so works out again what follows from it. It would
// otherwise hold an address for each item in a register, and run out of them.
fn afresh(value: u32, salt: u32) -> u32 {
  return value + parameters.zero * salt;
}

fn add_to_place(round: u32, amount: u32) {
  places[round / 2u] += amount * select(1u, afresh(0x10000u, 1u), round % 2u == 1u);
}

fn place_in(round: u32, salt: u32) -> u32 {
  return select(places[round / 2u] & afresh(0xffffu, salt), places[round / 2u] >> afresh(16u, salt), round % 2u == 1u);
}

fn first_in_tile() -> u32 {
  return thread / 32u * (32u * ITEMS) + thread % 32u;
}

fn digit_of(key: array<u32, KEY_WORDS>, salt: u32) -> u32 {
  var fresh = key;
  fresh[KEY_WORDS - 1u] ^= afresh(0u, select(0u, salt, SIGNED | FLOAT));
  return (bits_at(ordered(fresh), afresh(parameters.shift, salt)) ^ INVERT) & parameters.mask;
}

fn cell_of(digit: u32) -> u32 {
  return thread / 32u * RADIX + digit;
}

// Items past the end become the very last key. So they get the last places, and need no care until they are written.
fn pad_keys() {
  var last: array<u32, KEY_WORDS>;
  { const w = 0u;
    last[w] = select(~INVERT, 0xffffffffu, FLOAT);
  }
  last[KEY_WORDS - 1u] ^= select(0u, SIGN, SIGNED | (FLOAT & !DESCENDING));
  { const k = 0u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 1u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 2u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 3u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 4u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 5u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 6u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 7u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 8u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 9u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 10u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 11u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 12u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 13u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 14u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
{ const k = 15u;
    if (k * 32u >= in_tile - min(in_tile, first_in_tile())) {
      keys_items[k] = last;
    }
  }
}

// The sure rank of this thread's next item. The lanes of one digit find each other by their bits in its cell. The
// spare words count the earlier rounds, for two rows each.
fn rank_of(digit: u32) -> u32 {
  let bit = 1u << (thread % 32u);
  let half = thread / 32u % 2u * 16u;
  let counter = CELLS + thread / 64u * RADIX + digit;
  atomicOr(&stage[cell_of(digit)], bit);
  workgroupBarrier();
  let peers = atomicLoad(&stage[cell_of(digit)]);
  let rank = ((atomicLoad(&stage[counter]) >> half) & COUNT) + countOneBits(peers & (bit - 1u));
  workgroupBarrier();
  // Each lane takes back its own bit, since another may have set its bit of the next round already.
  atomicAnd(&stage[cell_of(digit)], ~bit);
  if ((peers & (bit - 1u)) == 0u) {
    atomicAdd(&stage[counter], countOneBits(peers) << half);
  }
  return rank;
}

// Brings the counts of the spare words into the cells.
fn gather_counts() {
  workgroupBarrier();
  if (thread < RADIX) {
    for (var row = 0u; row < ROWS; row++) {
      let counts = atomicLoad(&stage[CELLS + row / 2u * RADIX + thread]);
      atomicStore(&stage[row * RADIX + thread], counts >> (row % 2u * 16u));
    }
  }
}

// From here on, thread d looks after digit d. This is the number of its items in a row, once all are ranked.
fn count_in_row(row: u32) -> u32 {
  return atomicLoad(&stage[row * RADIX + thread % RADIX]) & COUNT;
}

fn count_of_digit() -> u32 {
  var count = 0u;
  if (thread < RADIX) {
    { const row = 0u;
      count += count_in_row(row);
    }
{ const row = 1u;
      count += count_in_row(row);
    }
{ const row = 2u;
      count += count_in_row(row);
    }
{ const row = 3u;
      count += count_in_row(row);
    }
{ const row = 4u;
      count += count_in_row(row);
    }
{ const row = 5u;
      count += count_in_row(row);
    }
{ const row = 6u;
      count += count_in_row(row);
    }
{ const row = 7u;
      count += count_in_row(row);
    }
  }
  return count;
}

var<workgroup> group_sums: array<u32, GROUPS>;

// The sum of `count` over the lesser digits, and over all. There must be a barrier between two calls.
fn sum_before_digit(count: u32) -> vec2u {
  let sums = scan_counts(count);
  if (lane == 0u) {
    group_sums[group] = sums.y;
  }
  workgroupBarrier();
  var both = vec2u(sums.x, 0u);
  { const other = 0u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 1u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 2u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 3u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 4u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 5u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 6u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
{ const other = 7u;
    both += vec2u(select(0u, group_sums[other], other < group), group_sums[other]);
  }
  return both;
}

// Turns ranks into places, given the first place of this thread's digit.
fn find_places(start: u32) {
  if (thread < RADIX) {
    var next = start;
    { const row = 0u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 1u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 2u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 3u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 4u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 5u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 6u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
{ const row = 7u;
      let count = count_in_row(row);
      atomicStore(&stage[row * RADIX + thread % RADIX], next);
      next += count;
    }
  }
  workgroupBarrier();
  { const k = 0u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 1u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 2u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 3u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 4u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 5u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 6u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 7u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 8u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 9u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 10u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 11u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 12u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 13u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 14u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
{ const k = 15u;
    add_to_place(k, atomicLoad(&stage[cell_of(digit_of(keys_items[k], 3u))]));
  }
  // Evenly rising keys give each digit the same count, and then a row's places would all lie in one bank. So a place
  // changes its lane by the number of the row that reads it.
  if (SPREAD > 0u) {
    { const w = 0u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 1u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 2u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 3u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 4u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 5u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 6u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
{ const w = 7u;
      places[w] ^= (places[w] >> 5u) & (SPREAD * 0x10001u);
    }
  }
}

fn uniform_crowding() -> u32 { return workgroupUniformLoad(&crowding); }
fn uniform_variety() -> u32 { return workgroupUniformLoad(&variety); }
const values_WORDS = 1u;
const values_SALT = 4u;
fn values_load(item: u32, real: bool) -> array<u32, 1> {

  return array<u32, 1>(pb_span9_load4((parameters.p9 * 1u) + item * 1u + 0u));
}
fn values_write(words: array<u32, 1>, position: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(words[0]);
    pb_span10_store4((parameters.p10 * 1u) + position * 1u + 0u, value);
  }
}
fn values_is_written() -> bool { return true; }
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = subgroupBroadcastFirst(index / LANES) & 7u;
  lane = index % LANES;
  work(workgroup.x);
}
const STATE_WORDS = 1u;
const DIGITS = 256u;
const STATE_STRIDE = 256u;
const HEADER_WORDS = 256u;
const PATIENCE = 128u;
// States that were cleared before the dispatch. Before them lies a header, for what the dispatch before left.

fn first_state() -> u32 {
  return parameters.header + HEADER_WORDS;
}

fn request_states(tile: u32) {}

fn open_states() {}

fn close_states(tile: u32) {}

fn encode_state(value: u32) -> array<u32, STATE_WORDS> { return array<u32, STATE_WORDS>((bitcast<u32>(value)) & VALUE_BITS); }
fn decode_state(words: array<u32, STATE_WORDS>) -> u32 { return bitcast<u32>(((words[0] & VALUE_BITS))); }
const ROWS = 8u;
const SPREAD = 7u;
const KEY_WORDS = 1u;
const DESCENDING = false;
// The sums of `count` over the earlier lanes, and over the whole group.
fn scan_counts(count: u32) -> vec2u {
  var inclusive = count;
  {
    inclusive = subgroupInclusiveAdd(count);
  }
  // NVIDIA's compiler has been seen to lose lanes in subgroupAdd.
  return vec2u(inclusive - count, subgroupShuffle(inclusive, LANES - 1u));
}

const RADIX = 1u << DIGIT_BITS;

// The bits of a key's ordered form from the bit `shift` on. The lowest 8 are right, as far as the key has them.
fn bits_at(form: array<u32, KEY_WORDS>, shift: u32) -> u32 {
  var low = form[0];
  var high = 0u;
  { const w = 0u;
    low = select(low, form[w], w > 0u && shift / 32u == w);
    high = select(high, form[w], STRADDLES && shift / 32u + 1u == w);
  }
  return (low >> (shift % 32u)) | ((high << 1u) << (31u - shift % 32u));
}

const DIGIT_BITS = 8u;
const STRADDLES = false;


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

const KEY_BITS = 32u;
const SIGNED = false;
const FLOAT = false;
