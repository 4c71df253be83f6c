// A column whose kept items go from registers straight to the output. A large item is UNITS units of up to 16 bytes,
// which neighbouring lanes move together. Items that are not kept are not read, unless the decider holds them anyway.

var<private> column_batch: array<column_Loaded, column_BATCH>;

fn column_get(tile: u32, first_round: u32) {
  let origin = tile * TILE * column_UNITS;
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let unit = pack_in_tile(column_ROUNDS, first_round + k);
    // Without a branch the loads overlap. Those that are not needed all go to one cached place.
    let needed = (rank_of(unit / column_UNITS).x & 1u) != 0u;
    column_batch[k] = column_fetch(k, origin + select(0u, unit, needed));
  }
}

fn column_put(tile: u32, first_round: u32, position: u32) {
  for (var k = 0u; k < column_BATCH; k++) { // unrolled
    let unit = pack_in_tile(column_ROUNDS, first_round + k);
    let place = rank_of(unit / column_UNITS);
    if ((place.x & 1u) != 0u) {
      let destination = (position + place.y) * column_UNITS + unit % column_UNITS;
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
