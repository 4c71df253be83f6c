// A workgroup combines `parameters.share` consecutive tiles. The tree is fixed, so every run gives the same bits.

fn round_total(tile: u32, round: u32, end: u32) -> Value {
  return pack_total(pack_values(tile_packs[round], pack_of(tile, round), end, is_whole(tile, end)));
}

// Each thread keeps a total of its own, and they meet once. Only thread 0 gets the result.
fn in_any_order(first: u32, last: u32, end: u32) -> Value {
  var total = identity();
  for (var tile = first; tile < last; tile++) {
    load_tile(tile);
    if (SUMS_ROUNDS) {
      var packs: array<array<Value, PACK>, ROUNDS>;
      for (var k = 0u; k < ROUNDS; k++) { // unrolled
        packs[k] = pack_values(tile_packs[k], pack_of(tile, k), end, is_whole(tile, end));
      }
      total = combine(total, rounds_sum(packs));
    } else if (PACK > 4u && is_whole(tile, end)) {
      // With one path for both, a compiler would mask every item of every tile.
      for (var k = 0u; k < ROUNDS; k++) { // unrolled
        total = combine(total, pack_total(pack_values(tile_packs[k], pack_of(tile, k), end, true)));
      }
    } else {
      for (var k = 0u; k < ROUNDS; k++) { // unrolled
        total = combine(total, round_total(tile, k, end));
      }
    }
  }
  offer_to_total(total, THREADS);
  workgroupBarrier();
  return take_total(THREADS);
}

// The same for an operator that does not commute: the threads meet after every tile.
fn in_order(first: u32, last: u32, end: u32) -> Value {
  var total = identity();
  for (var tile = first; tile < last; tile++) {
    load_tile(tile);
    var of_group = identity();
    for (var k = 0u; k < ROUNDS; k++) { // unrolled
      let of_round = scan_lanes(round_total(tile, k, end), LANES, true);
      if (lane == LANES - 1u) {
        of_group = combine(of_group, of_round);
      }
    }
    offer_group_total(of_group);
    workgroupBarrier();
    let of_tile = take_total(THREADS);
    if (thread == 0u) {
      total = combine(total, of_tile);
    }
    workgroupBarrier();
  }
  return total;
}

// Only thread 0 gets the result.
fn reduce_share(workgroup: u32, end: u32) -> Value {
  let first = workgroup * parameters.share;
  return reduce_tiles(first, min(first + parameters.share, (end + TILE - 1u) / TILE), end);
}
