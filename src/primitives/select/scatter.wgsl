// A column whose kept items go from registers straight to the output. A large item is UNITS units of up to 16 bytes,
// which neighbouring lanes move together. Items that are not kept are not read, unless the decider holds them anyway.

var<private> column_batch: array<column_Loaded, column_BATCH>;

fn column_rank(slot: u32) -> Rank {
  if (column_UNITS == 1u) {
    let place = mark_place(slot);
    return rank_at(place.x, place.y);
  }
  let item = (slot * lanes + lane) / column_UNITS;
  return rank_at(item / 32u, item % 32u);
}

fn column_get(tile: u32, first_round: u32) {
  let origin = tile * TILE * column_UNITS;
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let slot = slot_of(column_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those that are not needed all go to one cached place.
    column_batch[k] = column_fetch(k, origin + select(0u, slot * lanes + lane, column_rank(slot).kept));
  }
}

fn column_put(tile: u32, first_round: u32, position: u32) {
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let slot = slot_of(column_ROUNDS, first_round + k);
    let unit = slot * lanes + lane;
    let place = column_rank(slot);
    if (place.kept) {
      let destination = (position + place.before) * column_UNITS + unit % column_UNITS;
      column_store(column_batch[k], tile * TILE * column_UNITS + unit, destination);
    }
  }
}

// The first batch is on its way during the look-back.
fn column_begin(tile: u32) {
  column_get(tile, 0u);
}

fn column_finish(tile: u32, position: u32, kept: u32) {
  column_put(tile, 0u, position);
  for (var round = column_BATCH; round < column_ROUNDS; round += column_BATCH) {
    column_get(tile, round);
    column_put(tile, round, position);
  }
}
