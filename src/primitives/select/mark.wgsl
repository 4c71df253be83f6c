// The decider is the array that says which items stay: the flags, the keys, or the items themselves.

// One bit for each item of the tile. WebGPU zeroes it, any thread sets bits, and rank's first barrier ends that.
var<workgroup> marks: array<atomic<u32>, TILE / 32u>;

// A column that is the decider itself takes its items from here, if one batch covers the tile.
var<private> decider_batch: array<decider_Loaded, DECIDER_BATCH>;

fn item_at(item: u32) -> Decider {
  return single_items(single_load(item), item)[0];
}

// For the very first item this is arbitrary: rank keeps that one regardless.
fn item_before(item: u32) -> Decider {
  if (CONTINUES && item == 0u) {
    return carried_item();
  }
  return item_at(max(item, 1u) - 1u);
}

fn mark_batch(tile: u32, first_round: u32) {
  let slot = slot_of(DECIDER_ROUNDS, first_round);
  let local = slot * lanes + lane;
  let first = tile * (TILE / DECIDER_PACK) + select(local, 0u, SPARSE && local >= TILE);
  for (var k = 0u; k < DECIDER_BATCH; k++) { // unrolled
    decider_batch[k] = decider_load(first + k * lanes);
  }
  var behind: Decider;
  if (COMPARES && lane == 0u) {
    behind = item_before(first * DECIDER_PACK);
  }
  for (var k = 0u; k < DECIDER_BATCH; k++) { // unrolled
    mark_pack(decider_batch[k], first + k * lanes, slot + k, &behind);
  }
}

fn mark_pack(loaded: decider_Loaded, pack: u32, slot: u32, behind: ptr<function, Decider>) {
  let items = decider_items(loaded, pack);
  var previous: Decider;
  if (COMPARES) {
    previous = neighbour(pack * DECIDER_PACK, items[DECIDER_PACK - 1u], behind);
  }
  var bits = 0u;
  for (var j = 0u; j < DECIDER_PACK; j++) { // unrolled
    bits |= select(0u, 1u << j, keeps(previous, items[j]));
    previous = items[j];
  }
  let item = (slot * lanes + lane) * DECIDER_PACK;
  if (DECIDER_PACK == 1u) {
    mark_slot(slot, bits != 0u);
  } else if (DECIDER_PACK == 32u) {
    atomicStore(&marks[item / 32u], bits);
  } else {
    atomicOr(&marks[item / 32u], bits << (item % 32u));
  }
}

// Items past the end are marked like any others, from whatever their loads gave. rank unmarks them.
fn mark(tile: u32) {
  if (DECIDER_BATCH == DECIDER_ROUNDS) {
    mark_batch(tile, 0u);
  } else {
    for (var round = 0u; round < DECIDER_ROUNDS; round += DECIDER_BATCH) {
      mark_batch(tile, round);
    }
  }
}

// This thread's share of the number that another, whole tile keeps. Slow but small, since it seldom runs.
fn recount(tile: u32) -> u32 {
  var count = 0u;
  for (var item = tile * TILE + thread; item < (tile + 1u) * TILE; item += THREADS) {
    count += u32(keeps(item_before(item), item_at(item)) | (KEEPS_FIRST && item == 0u));
  }
  return count;
}
