// A column whose kept items go from registers straight to the output, one item a lane.

var<private> column_batch: array<column_Loaded, column_BATCH>;

fn column_get(tile: u32, first_round: u32) {
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let slot = slot_of(column_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those of items that are not kept all go to one cached place. With two
    // sides all are wanted, and a compiler can merge the loads of both.
    let is_wanted = (SIDES > 1u) | rank_at(column_SIDE, place_in(column_ROUNDS, first_round + k)).kept;
    column_batch[k] = column_fetch(k, tile * TILE + select(0u, slot * LANES + lane, is_wanted));
  }
}

fn column_put(tile: u32, first_round: u32, position: u32) {
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let slot = slot_of(column_ROUNDS, first_round + k);
    let place = rank_at(column_SIDE, place_in(column_ROUNDS, first_round + k));
    if (place.kept) {
      column_store(column_batch[k], tile * TILE + slot * LANES + lane, position + place.before);
    }
  }
}

// The first batch is on its way during the look-back.
fn column_begin(tile: u32) {
  column_get(tile, 0u);
}

fn column_finish(tile: u32, position: u32, kept: u32) {
  column_put(tile, 0u, position);
  if (column_BATCH < column_ROUNDS) {
    for (var round = column_BATCH; round < column_ROUNDS; round += column_BATCH) {
      column_get(tile, round);
      column_put(tile, round, position);
    }
  }
}
