// The first sweep of a scan through a loaded tile. The algorithm totals each pack, in `total_of(tile, round, end)`.

// What comes before each pack in its group's part of the tile.
var<private> in_group: array<Value, ROUNDS>;

// A barrier and `scan_groups` follow.
fn offer_tile(tile: u32, end: u32) {
  var of_group: Value;
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let of_round = scan_group(total_of(tile, k, end));
    if (k == 0u) {
      in_group[k] = of_round.before;
      of_group = of_round.total;
    } else {
      in_group[k] = combine(of_group, of_round.before);
      of_group = combine(of_group, of_round.total);
    }
  }
  offer_group_total(of_group);
}

var<workgroup> shared_before: Value;

// Thread 0 tells the others what comes before the tile. They may then read `before_groups` too.
fn tell_all(before: Value) -> Value {
  if (thread == 0u) {
    shared_before = before;
  }
  workgroupBarrier();
  return shared_before;
}
