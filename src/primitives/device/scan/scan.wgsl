// A workgroup scans one tile. It totals its packs, lanes and groups, learns what comes before the tile, and only then
// goes through its items again, which have waited in registers.

fn scan_pack(pack: u32, items: array<Value, PACK>, before: Value, real: u32) {
  var results: array<Value, PACK>;
  var running = before;
  for (var j = 0u; j < PACK; j++) { // unrolled
    let inclusive = combine(running, items[j]);
    if (EXCLUSIVE) {
      results[j] = running;
    } else {
      results[j] = inclusive;
    }
    running = inclusive;
  }
  output_store(results, pack, real);
}

fn work(tile: u32) {
  let end = parameters.lead + count_uniformly(thread);
  if (LIMITED && max(tile * TILE, parameters.lead) >= end) {
    skip_tile(tile);
    return;
  }
  request_states(tile);
  load_tile(tile);

  let whole = is_whole(tile, end);
  var items: array<array<Value, PACK>, ROUNDS>;
  // What comes before each pack in its group's part of the tile.
  var in_group: array<Value, ROUNDS>;
  var of_group: Value;
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    items[k] = pack_values(tile_packs[k], pack_of(tile, k), end, whole);
    let inclusive = scan_lanes(pack_total(items[k]));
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
  open_states();
  workgroupBarrier();
  let groups = take_group_scan();
  if (thread == 0u) {
    post_total(tile, groups.total);
  }

  let before = before_tile(tile, groups.total);
  if (thread == 0u && (tile + 1u) * TILE >= end) {
    leave_carry(combine(before, groups.total));
  }
  let before_group = combine(before, groups.before);
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    let pack = pack_of(tile, k);
    if (!HOLDS_VALUES) {
      items[k] = pack_values(tile_packs[k], pack, end, whole);
    }
    scan_pack(pack, items[k], combine(before_group, in_group[k]), real_in(pack, end));
  }
}
