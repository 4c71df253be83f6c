// Kernel 1: select

enable subgroups;
struct pb_Parameters { p0: u32, p1: u32, p2: u32, tiles: u32, header: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
@group(0) @binding(3) var<storage, read_write> states: array<atomic<u32>>;
fn pb_span0_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span1_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk1[index] = u32(value); } }
fn pb_span2_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

fn pb_u32_equal(a: u32, b: u32) -> bool { return a == b; }
fn pb_operator0(a: u32, b: u32) -> bool {
return (pb_u32_equal(a, b)
);}
fn pb_operator0_if(real: bool, a: u32,b: u32) -> bool { return pb_operator0(a,b); }
// Stream compaction in one pass. A workgroup takes a tile of TILE items through four parts:
//   mark       decides which items stay, as a bit mask
//   rank       numbers them within the tile
//   look_back  learns how many stay in the tiles before it
//   columns    move each array's kept items to its output
// The mask stands between deciding and moving, so that each array is read in the shape that suits its width.

fn work(tile: u32) {
  let carry = carried_count();
  let opened = open_tile(tile, carry);
  if (!opened.has_work) {
    return;
  }
  let count = opened.count;
  mark(tile);
  open_states();
  let kept = rank(tile, count - tile * TILE, KEEPS_FIRST && tile == 0u);
  columns_begin(tile);
  let before = carry + look_back(tile, kept);
  if (thread == 0u && tile == last_tile(count)) {
    finish_partition(before + kept);
  }
  columns_finish(tile, count, before, kept);
}

// Marks the items of a tile that stay.

// A column that is the decider itself takes its items from here, if one batch covers the tile.
var<private> decider_batch: array<decider_Loaded, DECIDER_BATCH>;

fn mark_batch(tile: u32, first_round: u32) {
  let slot = slot_of(DECIDER_ROUNDS, first_round);
  let local = slot * LANES + lane;
  let first = tile * (TILE / DECIDER_PACK) + select(local, 0u, SPARSE && local >= TILE);
  { const k = 0u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 1u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 2u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 3u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 4u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 5u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 6u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 7u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 8u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 9u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 10u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 11u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 12u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 13u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 14u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
{ const k = 15u;
    decider_batch[k] = decider_load(first + k * LANES);
  }
  var behind: u32;
  if (COMPARES && lane == 0u) {
    behind = item_before(first * DECIDER_PACK);
  }
  { const k = 0u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 1u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 2u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 3u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 4u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 5u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 6u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 7u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 8u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 9u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 10u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 11u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 12u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 13u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 14u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
{ const k = 15u;
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
}

fn mark_pack(loaded: decider_Loaded, tile: u32, pack: u32, round: u32, behind: ptr<function, u32>) {
  let item = (slot_of(DECIDER_ROUNDS, round) * LANES + lane) * DECIDER_PACK;
  let in_tile = min(item_count - tile * TILE, TILE);
  let real = select(pb_low_bits(in_tile - min(in_tile, item)), u32(item < in_tile), DECIDER_PACK == 1u);
  let bits = kept_bits(loaded, pack, real, behind);
  {
    mark_slot(DECIDER_ROUNDS, round, bits != 0u);
  }
}

// The marks of items past the end are arbitrary. rank drops them.
fn mark(tile: u32) {
  {
    mark_batch(tile, 0u);
  }
}

fn columns_begin(tile: u32) { column0_begin(tile); }
fn columns_finish(tile: u32, count: u32, before: u32, kept: u32) { column0_finish(tile, before - least_carry(), kept); }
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

const DECIDER_ROUNDS = 16u;
const DECIDER_BATCH = 16u;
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

// Numbers the marked items of a tile.

// Only a tile of large items has fewer items than threads.
const SPARSE = TILE < THREADS;

// `marks` and `ranks` are in rows. Where a row has the words of one group, Dawn checks one index for all its rounds.

// One bit for each item of the tile. WebGPU zeroes it, any thread sets bits, and rank's first barrier ends that.
var<workgroup> marks: array<array<atomic<u32>, ROW>, TILE / 32u / ROW>;

// For each 32 items: their marks, and the number kept before them in the tile. Read-only after rank returns.
// A second side has the same for the items that are not kept.
var<workgroup> ranks: array<array<vec2u, ROW>, SIDES * TILE / 32u / ROW>;

// The number kept before each group's share of the marks. The entry after the last group's is the tile's total.
var<workgroup> group_starts: array<atomic<u32>, GROUPS + 1u>;

var<workgroup> kept_in_tile: u32;

// Where the mark of an item is.
struct Place {
  row: u32,
  word: u32,
  bit: u32,
}

fn place_of(item: u32) -> Place {
  return Place(item / 32u / ROW, item / 32u % ROW, item % 32u);
}

// That of this lane's item in a round whose packs are single items.
fn place_in(rounds: u32, round: u32) -> Place {
  if (LANES == 32u && ROW > 1u) {
    return Place(group, round, lane);
  }
  if (LANES == 32u) {
    return Place(slot_of(rounds, round), 0u, lane);
  }
  return place_of(slot_of(rounds, round) * LANES + lane);
}

// Fills `ranks`, posts the number that the tile keeps as early as it is known, and returns it. Marks from the item
// `remaining` on do not count.
fn rank(tile: u32, remaining: u32, keeps_first: bool) -> u32 {
  workgroupBarrier();
  var masks: array<u32, MARK_WORDS>;
  var count = 0u;
  { const k = 0u;
    let word = thread * MARK_WORDS + k;
    if (word < TILE / 32u) {
      let forced = u32(keeps_first && word == 0u);
      masks[k] = (atomicLoad(&marks[word / ROW][word % ROW]) | forced) & pb_low_bits(remaining - min(remaining, word * 32u));
      count += countOneBits(masks[k]);
    }
  }

  let sums = scan_counts(count);
  for (var later = group + 1u + lane; later <= GROUPS; later += LANES) {
    atomicAdd(&group_starts[later], sums.y);
  }
  workgroupBarrier();

  if (thread == 0u) {
    let kept = atomicLoad(&group_starts[GROUPS]);
    post_total(tile, kept);
    kept_in_tile = kept;
  }
  var before = atomicLoad(&group_starts[group]) + sums.x;
  { const k = 0u;
    let word = thread * MARK_WORDS + k;
    if (word < TILE / 32u) {
      ranks[word / ROW][word % ROW] = vec2u(masks[k], before);
      
      before += countOneBits(masks[k]);
    }
  }
  return workgroupUniformLoad(&kept_in_tile);
}

struct Rank {
  kept: bool,
  // The number kept before the item in the tile.
  before: u32,
  // Its mark in the lowest bit, and those of the following items in the word above it.
  marks: u32,
}

fn rank_at(side: u32, place: Place) -> Rank {
  let entry = ranks[side * TILE / 32u / ROW + place.row][place.word];
  let kept = (entry.x & (1u << place.bit)) != 0u && (!SPARSE || place.row < TILE / 32u);
  return Rank(kept, entry.y + countOneBits(entry.x & ((1u << place.bit) - 1u)), entry.x >> place.bit);
}

// A column whose kept items go from registers straight to the output, one item a lane.

var<private> column0_batch: array<decider_Loaded, column0_BATCH>;

fn column0_get(tile: u32, first_round: u32) {
  { const k = 0u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 1u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 2u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 3u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 4u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 5u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 6u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 7u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 8u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 9u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 10u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 11u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 12u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 13u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 14u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
{ const k = 15u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k)).kept;
    column0_batch[k] = column0_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
}

fn column0_put(tile: u32, first_round: u32, position: u32) {
  { const k = 0u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 1u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 2u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 3u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 4u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 5u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 6u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 7u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 8u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 9u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 10u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 11u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 12u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 13u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 14u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
{ const k = 15u;
    let slot = slot_of(column0_ROUNDS, first_round + k);
    let place = rank_at(column0_SIDE, place_in(column0_ROUNDS, first_round + k));
    if (place.kept) {
      column0_store(column0_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
}

// The first batch is on its way during the look-back.
fn column0_begin(tile: u32) {
  column0_get(tile, 0u);
}

fn column0_finish(tile: u32, position: u32, kept: u32) {
  column0_put(tile, 0u, position);
  
}

const KEEPS_FIRST = true;
fn least_carry() -> u32 { return 0u; }
fn finish_partition(kept: u32) {
  let v0 = kept;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span2_store4((parameters.p2 * 4u) + 0u * 1u + 0u, value);
  }
}

fn count_uniformly(thread: u32) -> u32 { return parameters.count; }
const DECIDER_PACK = 1u;
const COMPARES = true;
struct decider_Loaded { m0: u32 }
fn decider_load(pack: u32) -> decider_Loaded { return decider_Loaded(pb_span0_load4((parameters.p0 * 4u) + pack * 1u + 0u)); }
struct single_Loaded { m0: u32 }
fn single_load(pack: u32) -> single_Loaded { return single_Loaded(pb_span0_load4((parameters.p0 * 4u) + pack * 1u + 0u)); }
fn decider_items(loaded: decider_Loaded, pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(loaded.m0);
  return array<u32, 1>(v0);
}
fn single_items(loaded: single_Loaded, pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(loaded.m0);
  return array<u32, 1>(v0);
}

fn keeps(real: bool, previous: u32, item: u32) -> bool { return !pb_operator0_if(real, previous, item); }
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
  return bits;
}

const TILE = 4096u;
const SIDES = 1u;
const ROW = 16u;
const MARK_WORDS = 1u;
// How a group marks items, with subgroups. marks-portable.wgsl has the same function for any device.

// Marks the kept items of a slot of single items.
fn mark_slot(rounds: u32, round: u32, keep: bool) {
  let place = place_in(rounds, round);
  let ballot = subgroupBallot(keep);
  if (lane % 32u == 0u && (!SPARSE || place.row < TILE / 32u / ROW)) {
    let bits = ballot[select(lane / 32u, 0u, LANES <= 32u)];
    if (LANES >= 32u) {
      atomicStore(&marks[place.row][place.word], bits);
    } else {
      atomicOr(&marks[place.row][place.word], bits << place.bit);
    }
  }
}

// The look-back of look-back.wgsl, for counts. Their order does not matter, so they are summed in workgroup memory,
// and the walk leaves the registers to the items that wait for it.

// The nearest tile of a window that ends the walk through it: (its index + 1) * 2 + whether it is INCLUSIVE. 0 if none.
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> count_before: atomic<u32>;
var<workgroup> late_count: atomic<u32>;

fn post_total(tile: u32, total: u32) {
  post(tile, 0u, OWN, total);
}

fn help(tile: u32) {
  atomicAdd(&late_count, recompute(tile));
  workgroupBarrier();
  // Thread 0 is also the one that polls this tile next, so it sees the post.
  if (thread == 0u) {
    post(tile, 0u, HELPED, atomicExchange(&late_count, 0u));
    atomicStore(&nearest_stop, 0u);
  }
  workgroupBarrier();
}

fn look_back(tile: u32, total: u32) -> u32 {
  var patience = PATIENCE;
  var end = tile;
  while (end > 0u) {
    let polls = thread < min(WINDOW, end);
    let reach = end - thread;
    var count = 0u;
    if (polls) {
      let state = poll(reach - 1u, 0u, patience);
      count = state.value;
      if (state.status == 0u || state.status == INCLUSIVE) {
        atomicMax(&nearest_stop, reach * 2u + u32(state.status != 0u));
      }
    }
    let stop = uniform_nearest_stop();
    if (polls && reach >= stop / 2u) {
      atomicAdd(&count_before, count);
    }
    if (stop == 0u) {
      end -= min(end, WINDOW);
    } else if (stop % 2u == 1u) {
      end = 0u;
    } else {
      end = stop / 2u;
      patience = 1u;
      help(end - 1u);
    }
  }
  workgroupBarrier();
  let before = atomicLoad(&count_before);
  if (thread == 0u) {
    post(tile, 0u, INCLUSIVE, before + total);
  }
  close_states(tile);
  return before;
}

// The sums of `count` over the earlier lanes, and over the whole group.
fn scan_counts(count: u32) -> vec2u {
  var inclusive = count;
  {
    { const step = 0u;
      let earlier = subgroupShuffleUp(inclusive, 1u << step);
      inclusive += select(0u, earlier, lane >= (1u << step));
    }
{ const step = 1u;
      let earlier = subgroupShuffleUp(inclusive, 1u << step);
      inclusive += select(0u, earlier, lane >= (1u << step));
    }
{ const step = 2u;
      let earlier = subgroupShuffleUp(inclusive, 1u << step);
      inclusive += select(0u, earlier, lane >= (1u << step));
    }
{ const step = 3u;
      let earlier = subgroupShuffleUp(inclusive, 1u << step);
      inclusive += select(0u, earlier, lane >= (1u << step));
    }
{ const step = 4u;
      let earlier = subgroupShuffleUp(inclusive, 1u << step);
      inclusive += select(0u, earlier, lane >= (1u << step));
    }
  }
  // NVIDIA's compiler has been seen to lose lanes in subgroupAdd.
  return vec2u(inclusive - count, subgroupShuffle(inclusive, LANES - 1u));
}

const column0_SIDE = 0u;
const column0_ROUNDS = 16u;
const column0_BATCH = 16u;

fn column0_fetch(round: u32, pack: u32) -> decider_Loaded { return decider_batch[round]; }
fn column0_store(loaded: decider_Loaded, pack: u32, destination: u32) {
  if ((1u & 1u) != 0u) {
    var value = u32(loaded.m0);
    pb_span1_store4((parameters.p1 * 4u) + destination * 1u + 0u, value);
  }
}
fn shuffle_decider(value: u32, source: u32) -> u32 { var moved: u32; moved = subgroupShuffle(value, source); return moved; }
const WINDOW = 128u;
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
    status = select(0u, words[0] & ~VALUE_BITS, differing <= VALUE_BITS);
  }
  return State(status, decode_state(words));
}

fn uniform_nearest_stop() -> u32 { return workgroupUniformLoad(&nearest_stop); }
// This thread's share of the number that another, whole tile keeps. Slow but small, since it seldom runs.
fn recompute(tile: u32) -> u32 {
  var count = 0u;
  for (var item = tile * TILE + thread; item < (tile + 1u) * TILE; item += THREADS) {
    count += u32(keeps(true, item_before(item), item_at(item)) | (KEEPS_FIRST && item == 0u));
  }
  return count;
}

const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = subgroupBroadcastFirst(index / LANES) & 7u;
  lane = index % LANES;
  work(workgroup.x);
}
const STATE_WORDS = 1u;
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

fn encode_state(value: u32) -> array<u32, STATE_WORDS> { return array<u32, STATE_WORDS>((bitcast<u32>(value)) & VALUE_BITS); }
fn decode_state(words: array<u32, STATE_WORDS>) -> u32 { return bitcast<u32>(((words[0] & VALUE_BITS))); }
