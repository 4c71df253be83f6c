// The first sweep of a scan through a loaded tile. The algorithm totals each pack, in `total_of(tile, round, end)`.

// What comes before each pack in its group's part of the tile.
var<private> in_group: array<Value, ROUNDS>;

// A barrier and `take_group_scan` follow.
fn offer_tile(tile: u32, end: u32) {
  var of_group: Value;
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let inclusive = scan_lanes(total_of(tile, k, end));
    let of_round = shuffle_value(inclusive, LANES - 1u);
    in_group[k] = shuffle_value(inclusive, (lane - 1u) % LANES);
    if (lane == 0u) {
      in_group[k] = identity();
    }
    if (k == 0u) {
      of_group = of_round;
    } else {
      in_group[k] = combine(of_group, in_group[k]);
      of_group = combine(of_group, of_round);
    }
  }
  offer_group_total(of_group);
}
