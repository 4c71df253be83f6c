// Marks the items of a tile that stay.

// A column that is the decider itself takes its items from here, if one batch covers the tile.
var<private> decider_batch: array<decider_Loaded, DECIDER_BATCH>;

fn mark_batch(tile: u32, first_round: u32) {
  let slot = slot_of(DECIDER_ROUNDS, first_round);
  let local = slot * LANES + lane;
  let first = tile * (TILE / DECIDER_PACK) + select(local, 0u, SPARSE && local >= TILE);
  for (var k = 0u; k < DECIDER_BATCH; k++) { // unrolled
    decider_batch[k] = decider_load(first + k * LANES);
  }
  var behind: Decider;
  if (COMPARES && lane == 0u) {
    behind = item_before(first * DECIDER_PACK);
  }
  for (var k = 0u; k < DECIDER_BATCH; k++) { // unrolled
    mark_pack(decider_batch[k], tile, first + k * LANES, first_round + k, &behind);
  }
}

fn mark_pack(loaded: decider_Loaded, tile: u32, pack: u32, round: u32, behind: ptr<function, Decider>) {
  let item = (slot_of(DECIDER_ROUNDS, round) * LANES + lane) * DECIDER_PACK;
  let in_tile = min(item_count - tile * TILE, TILE);
  let real = select(pb_low_bits(in_tile - min(in_tile, item)), u32(item < in_tile), DECIDER_PACK == 1u);
  let bits = kept_bits(loaded, pack, real, behind);
  if (DECIDER_PACK == 1u) {
    mark_slot(DECIDER_ROUNDS, round, bits != 0u);
  } else if (DECIDER_PACK == 32u) {
    atomicStore(&marks[item / 32u / ROW][item / 32u % ROW], bits);
  } else {
    atomicOr(&marks[item / 32u / ROW][item / 32u % ROW], bits << (item % 32u));
  }
}

// The marks of items past the end are arbitrary. rank drops them.
fn mark(tile: u32) {
  if (DECIDER_BATCH == DECIDER_ROUNDS) {
    mark_batch(tile, 0u);
  } else {
    for (var round = 0u; round < DECIDER_ROUNDS; round += DECIDER_BATCH) {
      mark_batch(tile, round);
    }
  }
}
